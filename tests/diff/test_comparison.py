from dataclasses import replace

import pytest

from oracle.diff import comparison
from oracle.diff.comparison import compare
from oracle.diff.lockstep import in_lockstep
from oracle.diff.shapes import Shapes
from oracle.engine.outcome import play
from oracle.language.loader import load
from oracle.symbolic.room import room_for_terms
from tests.support import game, write

# Pairs of wordings, each a card of its own, so that one load serves them all.
ALIKE = [
    ("modify the main move of another racer: -1", "modify the main move of a racer:\n    if that racer is not me: -1"),
    ("modify my main move: +2", "modify my main move:\n    +1\n    +1"),
    ("when a racer passes me: trip that racer", "when another racer passes me: trip that racer"),
    ("when I roll 6: move me 2", "when I roll, if the roll > 5 and the roll < 7: move me (1 + 1) forward"),
    ("when I stop:\n    if I am alone: move me 1\n    else: take 1 bronze",
     "when I stop:\n    if I am not alone: take 1 bronze\n    else: move me 1"),
    ("when I stop:\n    may choose foe from the other racers\n    trip foe",
     "when I stop:\n    may choose rival from the racers except me\n    trip rival"),
]  # fmt: skip
UNLIKE = [
    ("modify my main move: +2", "modify my main move: +3"),
    ("when I roll 6: move me 2", "when I roll 6: may move me 2"),
    ("when I roll 6: move me 2", "when I roll 6, quietly: move me 2"),
    ("when I roll 6: move me 2", "when I roll 6, once per race: move me 2"),
    ("when I roll 6: move me 2", "when I roll 6: warp me to my space + 2"),
    ("when I roll 6: move me 2", "when I roll 6:\n    move me 1\n    move me 1"),
    ("when I roll 6: move me 2", "when I roll 6, if my bronze != 40: move me 2"),
    ("when I roll 6: move me 2", "when a racer rolls 6: move me 2"),
    ("when I roll:\n    move me 1\n    trip me", "when I roll:\n    trip me\n    move me 1"),
    ("when I roll:\n    let far be my space\n    move me 1\n    take far bronze",
     "when I roll:\n    move me 1\n    take (my space) bronze"),
    ("when I roll:\n    move the other racers 1", "when I roll:\n    for each one in the other racers: move one 1"),
    ("when I roll:\n    choose foe from the racers\n    trip foe",
     "when I roll:\n    choose foe from the other racers\n    trip foe"),
    ("remember my tally: 0 to 3\n  when I roll: add 1 to my tally",
     "remember my tally: 0 to 3\n  when I roll: add 2 to my tally"),
    ("instead of my roll: may make a main move of 5", "instead of my roll: make a main move of 5"),
]  # fmt: skip


def side(which):
    return game("".join(f"card Trial {at}\n  {pair[which]}\n" for at, pair in enumerate(ALIKE + UNLIKE)))


@pytest.mark.parametrize("at", range(len(ALIKE + UNLIKE)))
def test_wordings_go_in_lockstep_only_if_they_mean_the_same(at):
    with room_for_terms():
        assert in_lockstep(Shapes(), (side(0), side(1)), side(0).card_named(f"Trial {at}")) == (at < len(ALIKE))


@pytest.fixture
def revised(tmp_path):
    return lambda text, edition=None: load(edition=edition, revised=[write(tmp_path / "revised.rules", text)])


@pytest.fixture
def few_samples(monkeypatch):
    monkeypatch.setattr(comparison, "_LINE_UPS", 4)
    monkeypatch.setattr(comparison, "_RACES", 4)


def racers(result):
    return {racer.card: racer.at for racer in result.parting[0].case.racers}


def test_z3_finds_a_difference_on_one_space(revised, few_samples):
    other = revised("card Lackey\n  when another racer rolls 6, if my space != 23 or my bronze != 7: move me 2\n")
    result = compare(game(), other)
    lackey = result.parting[0].case.racers[1]
    assert (result.verdict, lackey.at, lackey.bronze, result.parting[0].case.dice) == ("different", 23, 7, (6,))
    one, two = result.parting
    assert play(game(), one.case).differences() == play(other, two.case).differences() == {}
    assert play(other, one.case).differences()


@pytest.mark.slow
def test_a_difference_that_needs_another_card(revised):
    quiet = "card Gunk\n  modify the main move of another racer, quietly: -1\n"
    result = compare(game(edition="2025"), revised(quiet, "2025"))
    assert sorted(racers(result)) == ["Gunk", "Scoocher"]


def test_a_difference_before_the_first_turn(revised, few_samples):
    text = game().cards[game().card_named("Sisyphus")].place.path
    with open(text, encoding="utf-8") as file:
        result = compare(game(), revised(file.read().replace("take 4 bronze\n", "take 3 bronze\n")))
    assert [side.summary()["bronze"] for side in result.parting] == [{"Sisyphus": 4}, {"Sisyphus": 3}]
    assert (result.parting[0].case.start, result.parting[0].case.turns) == (True, 0)


@pytest.mark.slow
def test_without_a_proof_for_every_line_up_it_is_undecided(revised, few_samples):
    other = revised("card Banana\n  when a racer passes me, if that racer is not tripped: trip that racer\n")
    result = compare(game(), other)
    assert (result.verdict, [each.verdict for each in result.properties]) == ("undecided", ["proved", "tested"])
    narrowed = compare(game(), other, pool=[])
    assert narrowed.verdict == "equivalent"
    assert narrowed.properties[0].scope.startswith("2 or 3 racers, only Banana and blanks")


@pytest.mark.slow
def test_questions_that_are_put_differently_are_no_difference(revised, few_samples):
    other = revised("""
        card Hypnotist
          at the start of my turn:
            may:
              choose subject from the other racers
              warp subject to my space
        """)
    assert compare(game(), other).verdict != "different"


def test_a_reading_that_changes_only_a_prize():
    result = compare(game(edition="2025"), load(edition="2025", readings={"silver": "2334"}))
    assert (len(racers(result)), racers(result)["Blank 2"], [rule.name for rule in result.reworded]) == (
        2,
        30,
        ["Silver"],
    )
    assert result.parting[0].summary()["at"]["Blank"] == 30


def test_a_card_changes_with_a_rule_that_only_it_uses(tmp_path):
    rule = 'rule "The boost"\n  define the boost: {}\n'
    mine = write(tmp_path / "mine.rules", rule.format(2) + "card Mine\n  modify my main move: add the boost\n")
    result = compare(load(extra=[mine]), load(extra=[mine], revised=[write(tmp_path / "new.rules", rule.format(3))]))
    assert (sorted(racers(result)), [rule.name for rule in result.reworded]) == (["Blank", "Mine"], ["The boost"])


def test_a_changed_track_is_not_taken_for_the_same_game():
    wild = game().track_named("wild")
    moved = replace(wild, markings=wild.markings | {"star": {1: 1, 14: 1}})
    assert compare(game(), replace(game(), tracks=(game().tracks[0], moved))).verdict == "different"
