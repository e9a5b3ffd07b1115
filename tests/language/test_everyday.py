"""First drafts load as they are written, and do what they say."""

import random
import re
from functools import cache
from pathlib import Path

import pytest

from oracle.engine.cases import read_cases
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.outcome import play
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language.declarations import Declarations
from oracle.language.errors import BadInput
from oracle.language.loader import load
from oracle.wording.steps import Narrator
from tests.support import game, outcome
from tests.test_manual import page

DRAFTS = Path(__file__).with_name("drafts")


@cache
def drafts(name):
    return load(extra=[DRAFTS / f"{name}.rules"])


@pytest.mark.parametrize("name", sorted(path.stem for path in DRAFTS.glob("*.json")))
def test_drafts_pass_their_cases(name):
    cases = read_cases(DRAFTS / f"{name}.json")
    assert all(case.expect for case in cases)
    assert {case.id: found for case in cases if (found := play(drafts(name), case).differences())} == {}


@pytest.mark.slow
def test_everyday_words_play_as_the_games_own():
    rows = (DRAFTS / "alike.txt").read_text(encoding="utf-8").splitlines()[1:]
    lines = [line.replace("\\n", "\n  ") for row in rows for line in row.split(" | ")]
    program = game("".join(f"card Mine {at}\n  {line}\n" for at, line in enumerate(lines)))
    first, others = program.card_named("Mine 0"), tuple(map(program.card_named, ("Banana", "Centaur", "Hypnotist")))

    def history(card):
        race = Race.new(program, program.tracks[0], (card, *others))
        engine = Interpreter(race, RandomInputs(random.Random(1)), Trace(with_steps=False), 200)
        engine.start()
        engine.play(16)
        return [race.read(program.variable_named(name), seat) for name in ("space", "bronze") for seat in range(4)]

    assert [row for at, row in enumerate(rows) if history(first + 2 * at) != history(first + 2 * at + 1)] == []


def test_every_everyday_wording_can_be_built(monkeypatch):
    """Each is read only when a line uses it, so a mistake in one would lie hidden."""
    lazily, built = Declarations._lazy, []

    def eagerly(self, node, scope, build):
        lazy = lazily(self, node, scope, build)
        if scope.rule.on_demand:
            self.pending.append(lazy)
            built.append(lazy)
        return lazy

    monkeypatch.setattr(Declarations, "_lazy", eagerly)
    game("card Mine\n  define my prey: the leader\n  when I stop: trip my prey\n")
    assert len(built) > 300
    assert all(lazy.is_built for lazy in built)


def test_what_no_card_uses_is_no_part_of_the_game():
    plain, worded = game(), game("card Mine\n  when I land on a racer: the leader trips\n")
    assert not any(rule.on_demand for rule in (*plain.rules, *worded.rules))
    assert [each.name for each in worded.variables] == [each.name for each in plain.variables]
    assert {rule.name for rule in drafts("trials").rules if rule.on_demand} == {"Those passed"}


def test_a_writers_own_words_come_first():
    program = game("""
        rule "Mine"
          define the leader: the racer with the lowest space among the racers
          action tags along: move me 2
        card Mine
          remember my points: 0 to 9
          instead of my main move:
            gain 3 points
            tags along
            knock the leader down
            advance my points
    """)
    summary = outcome(program, {"Mine": 5, "Blank": 9, "Blank 2": 1}).summary()
    assert (summary["at"]["Mine"], summary["tripped"], summary["bronze"]) == (10, ["Blank 2"], {})


@pytest.mark.parametrize(
    ("clause", "racers", "dice", "at"),
    [
        ("while a racer is in the lead: that racer has no power", {"Coach": 5, "Blank": 1}, [1], {"Coach": 6}),
        (
            "when a racer passes space 15, once per race: reverse the direction of the race",
            {"Legs": 14, "Blank": 9},
            [3, 3],
            {"Legs": 17, "Blank": 6},
        ),
    ],
)
def test_a_twist_can_use_the_mechanics(clause, racers, dice, at):
    summary = outcome(game(f"twist Mine\n  {clause}\n"), racers, dice=dice, turns=len(dice)).summary()
    assert at.items() <= summary["at"].items()


def test_two_that_would_silence_each_other_cancel_out():
    lines = "  modify my main move: +1\n  while I am on the track: silence the other racers\n"
    program = game(f"card One\n{lines}card Other\n{lines}")
    assert outcome(program, {"One": 0, "Other": 5}, dice=[1]).summary()["at"]["One"] == 2
    assert outcome(program, {"Hare": 0, "Other": 5}, dice=[1]).summary()["at"]["Hare"] == 1


def test_what_has_no_effect_is_refused_with_what_would_work():
    lines = {
        "when I pass a racer: reroll": "works under `instead of a racer keeping a roll`",
        "when I roll:\n    may reroll\n    move me 1": "works under `instead of a racer keeping a roll`",
        "modify my main move: make a main move of 4": "works under `instead of a racer's roll`",
        "after my main move: cancel the main move": "works under `when a racer rolls`",
        "at the end of my turn: trip me after the move": "works under `modify my main move`",
        "when another racer wins: trip that racer": "write `instead of` for `when`",
        "when I trip: ignore it": "works under `instead of anything`",
        "action dither: reroll\n  when I stop: dither": "`dither` can have no effect here",
        "when I stop:\n    stop\n    trip me": "nothing runs after `stop`",
        "remember my count: 0 to 3\n  when I stop: let my count be 2": "this would hide it",
        "remember the target: racer\n  when I move: trip the target": "is a memory, and also",
        "remember my rival: racer\n  when I stop: choose my rival from 1 to 3": "this memory holds a racer",
        "while I am alone: move me 1": "cannot last",
    }
    text = "".join(f"card Mine {at}\n  {line}\n" for at, line in enumerate(lines))
    with pytest.raises(BadInput) as caught:
        game(f"{text}twist Mine\n  when a racer stops: take 1 bronze\n")
    messages = str(caught.value).split("\n")
    assert len(messages) == len(lines) + 1
    for message, advice in zip(messages, [*lines.values(), "`me` is nobody here"], strict=True):
        assert advice in message


def test_the_manuals_everyday_wordings_load():
    def listed(section, column=0):
        table = page("everyday.md").split(f"## {section}\n")[1].split("\n## ")[0]
        rows = (line.split("|")[1 + column] for line in table.splitlines() if line.startswith("| `"))
        return [wording for row in rows for wording in re.findall("`(.*?)`", row)]

    forms = {
        "Racers": "when I stop: trip {}",
        "Conditions": "when a racer stops, if {}: trip me",
        "Triggers": "{}: trip me",
        "Effects": "when a racer rolls: {}",
        "Mechanics": "when a racer rolls: {}",
        "Dice": "when I stop:\n    roll 2 dice\n    let outcome be {}",
    }
    lines = [form.format(wording) for section, form in forms.items() for wording in listed(section)]
    lines += (f"while a racer is behind me: {wording}" for wording in listed("Mechanics", 1))
    program = game(
        "\n  ".join(["card Mine", *lines]) + "\n" + re.findall("(?s)```rules\n(.*?)```", page("everyday.md"))[0]
    )
    assert len({each.clause for each in program.reactions if each.clause.rule.name == "Mine"}) == len(lines) > 80


def test_a_twist_that_changes_a_number_is_named():
    played = outcome(game("twist Wind\n  modify a racer's main move: +2\n"), {"Blank": 0, "Legs": 0}, dice=[1])
    assert "Wind changes the main move from 1 to 3." in [line.text for line in Narrator(played).lines()]


def test_a_rule_on_demand_brings_its_words_only_once_it_has_joined(tmp_path):
    (path := tmp_path / "card.rules").write_text("card Mine\n  before my main move:\n    reverse the order of play\n")
    assert load(extra=[path]).word("order of play reversed", "fr") == "sens du jeu inversé"
    assert game().word("order of play reversed", "fr") == "order of play reversed"
