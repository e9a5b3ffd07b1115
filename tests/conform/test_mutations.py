"""`conform` catches an engine in which one rule is wrong, blames that rule, and shows it with few racers."""

import json
import os
import shutil
from dataclasses import replace

import pytest

from oracle.conform import reduction
from oracle.conform.report import report_json
from oracle.conform.run import conform
from oracle.conform.suite import Plan
from oracle.conform.turns import completed
from oracle.engine.cases import parse_case
from oracle.engine.outcome import play
from oracle.language.errors import BadInput
from oracle.language.loader import load
from tests.support import ROOT, game

# The quick run seats only the cards that a mutation needs; this one runs the command's whole suite.
IS_THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"

# The file, its old and new text, the cards to seat, the rule to blame, and how many racers suffice.
MUTATIONS = {
    "a modifier hits its owner": ("cards/gunk", "of another racer", "of a racer", ["Gunk"], "Gunk", 2),
    "a boundary is one off": ("board", "second corner: 15", "second corner: 16", ["Blimp"], "Blimp", 2),
    "an option comes too often": ("cards/alchemist", "roll is 2", "roll <= 3", ["Alchemist"], "Alchemist", 2),
    "a limit is too low": ("cards/magician", "twice per", "once per", ["Magician"], "Magician", 2),
    "a tie goes the other way": ("cards/duelist", "my die >=", "my die >", ["Duelist"], "Duelist", 2),
    "a crowd counts as a pair": (
        "cards/romantic",
        "stops with exactly 1 other racer",
        "stops with exactly 1 other racer or a racer stops with exactly 2 other racers",
        ["Romantic"],
        "Romantic",
        3,
    ),
    "the turn is not claimed": ("race/turn", "set the claimant to runner", "do nothing", ["Genius"], "Genius", 2),
    "an arrow is too short": ("board", "arrow +2 on 23", "arrow +1 on 23", [], "7.3 Arrow", 2),
    "the space resolves first": ("chains", "board first: no", "board first: yes", ["Baba Yaga"], "7.3 Arrow", 2),
    "leaving a space is passing": (
        "race/moves",
        "let those ahead be the racers ahead of mover",
        "let those ahead be the racers except (the racers behind mover)",
        ["Banana"],
        "Banana",
        2,
    ),
}


class Engine:
    """The interpreter under other rules, without the cost of a process."""

    def __init__(self, program):
        self.program = program

    def answer(self, case):
        try:
            return json.dumps(play(self.program, parse_case(case), with_steps=False).summary()).encode()
        except BadInput as error:
            return json.dumps({"error": str(error)}).encode()

    def close(self):
        pass


def mutant(folder, file, old, new):
    shutil.copytree(ROOT / "rules" / "magical-athlete", folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "rules" / "race", folder / "race")
    text = (path := folder / f"{file}.rules").read_text(encoding="utf-8")
    assert text.count(old) >= 1
    path.write_text(new.join(text.rsplit(old, 1)), encoding="utf-8")
    return load(str(folder))


@pytest.mark.slow
@pytest.mark.parametrize("name", MUTATIONS)
def test_a_mutation_is_caught_and_shrunk(name, tmp_path):
    file, old, new, cards, blamed, racers = MUTATIONS[name]
    program, wrong = game(), mutant(tmp_path, file, old, new)
    pool = range(len(program.cards)) if IS_THOROUGH else map(program.card_named, cards)
    plan = Plan(program, tuple(pool), program.tracks)
    found = report_json(conform(plan if IS_THOROUGH else replace(plan, random_turns=0), Engine(wrong)))["disagreements"]

    assert min(len(each["case"]["racers"]) for each in found if blamed in each["rules"]) == racers
    for each in found:
        case = parse_case(each["case"])
        assert len(case.racers) <= 3
        assert play(program, case).differences() == {}
        assert "error" in each["differences"] or play(wrong, case).differences().keys() == each["differences"].keys()


def test_hypothesis_finds_fewer_racers_where_taking_one_away_does_not():
    """These differ with all six racers, or with two who stand as none of the six do."""
    program = game()
    racers = [{"card": "Blank", "at": at} for at in range(20, 26)]
    crowded = completed(program, parse_case({"track": "mild", "racers": racers}))

    def disagrees(outcome):
        return len(outcome.case.racers) == 6 or outcome.case.racers[0].at < 10

    smallest = reduction.reduced(Plan(program, (), program.tracks), crowded, disagrees)
    assert (len(smallest.case.racers), smallest.case.racers[0].at) == (2, 0)
