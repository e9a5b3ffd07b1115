"""Edits are built for every way of writing a clause, and the sieve tells those that help from those that do not."""

from typing import get_args

import pytest

from oracle.check.checker import run_checks
from oracle.check.findings import Finding, KindName
from oracle.check.kinds.loop import Loops
from oracle.check.subject import Subject
from oracle.editing.card_source import CardSource
from oracle.engine.budget import Budget
from oracle.engine.rulesets import Ruleset
from oracle.repair.families import edits_for
from oracle.repair.printed_texts import TextNeeds
from oracle.repair.repairs import brief_for
from oracle.repair.sieve import Draft, sift
from tests.support import EXAMPLES, write

CARD = """
    card Odd
      text en "Twice a race I may do something."
      whenever a racer passes me and I am alone, unless I am tripped:
        trip the nearest racer ahead of me
        for each rival in the other racers:
          move rival 1
      at the start of my turn:
        choose a racer ahead of me
        trip that racer
        take 1 bronze
      before my main move:
        for each other racer: trip that racer
      when my main roll is 1 or 2: warp me to my space - 3
      at the end of my turn, if my bronze is 9: move me back 2
"""


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    program = Ruleset(extra=(write(tmp_path_factory.mktemp("odd") / "odd.rules", CARD),)).program
    source = CardSource(program.cards[program.card_named("Odd")])
    edits = edits_for(source, program, [Finding(kind, "error", (), (), "") for kind in get_args(KindName)])
    return [source.whole_file([each], {}) for each in edits]


@pytest.mark.parametrize(
    "lines",
    [
        "whenever another racer passes me and I am alone,",
        "passes me and I am alone and the cause is a main move, unless",
        "I am alone and the nearest racer ahead of me is not nobody,",
        "unless I am tripped, last:",
        "    trip the racers on (the nearest racer ahead of me)'s space\n",
        "ahead of me\n    move the other racers 1\n  at the start",
        "my turn:\n    take 1 bronze\n    choose a racer ahead of me\n    trip that racer\n  before",
        "tripped:\n    may:\n      trip the nearest racer ahead of me\n      for each rival",
        "before my main move, twice per race:",
        "is 1 or 2, if my space - 3 >= Start: warp",
        "warp me to (the larger of (my space - 3) with Start)",
        "if my bronze is at least 9:",
        "if my bronze is 9: move me 2",
    ],
)
def test_one_of_the_edits(edited, lines):
    assert any(lines in text for text in edited)


@pytest.mark.slow
def test_the_sieve_keeps_what_ends_a_loop_and_leaves_the_clause_alive():
    ruleset = Ruleset(extra=(path := EXAMPLES / "rubber-ball.rules",))
    subject = Subject.of(ruleset.program, [path], "", ["wild"], ruleset=ruleset)
    subject.budget = Budget(play=0.2)
    brief = brief_for(subject, run_checks(subject, kinds=[Loops]), "Rubber Ball")
    options = (", twice per turn", ", twice per race", ", quietly", ", if the distance > 0", ", if no such thing")
    drafts = [
        Draft(f"  when I move backwards{each}: move me the size of the distance", TextNeeds()) for each in options
    ]
    a_turn, a_race, quiet, dead, faulty = sift(brief, drafts, brief.findings)
    assert (a_turn.faults, a_race.faults, faulty) == ({}, {}, None) and 0 < a_turn.change <= a_race.change
    assert [[fault.kind for fault in each.faults.values()] for each in (quiet, dead)] == [["loop"], ["dead-rule"]]
