import shutil
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from oracle.compiled.sweep import Positions, endings, sampled_picks, samples, sweep, with_a_cut
from oracle.compiled.turns import Picks
from oracle.engine.outcome import play
from oracle.language.loader import load
from tests.support import ROOT, game

TAKING_UP = """
rule "Before the race"
  for this game
  action take up the race:
    draw lot from 1 to 2
    set the active racer's bronze to lot
"""


class Odometer:
    """Takes the interpreter through every die and choice."""

    def __init__(self):
        self.tape, self.at = [], 0

    def pick(self, options):
        if self.at == len(self.tape):
            self.tape.append([0, len(options)])
        self.at += 1
        return options[self.tape[self.at - 1][0]]

    def draw(self, race, type, candidates):
        return self.pick(candidates)

    def answer(self, race, question):
        return self.pick(question.candidates + (None,) * question.optional)

    def advance(self):
        while self.tape and self.tape[-1][0] + 1 == self.tape[-1][1]:
            self.tape.pop()
        if self.tape:
            self.tape[-1][0] += 1
        self.at = 0
        return bool(self.tape)


def positions_of(*cards, track="mild", program=None):
    program = program or game()
    return Positions(program, program.track_named(track), tuple(map(program.card_named, cards)))


def cut_clauses(outcome):
    return {cut.start.reaction.clause for cut in outcome.trace.cuts}


@pytest.mark.parametrize(
    ("cards", "track", "numbers"),
    [
        (("Scoocher", "Huge Baby"), "mild", range(270, 300)),
        (("Hypnotist", "Huge Baby"), "wild", range(360, 375)),
        (("Magician", "Scoocher", "Huge Baby"), "mild", range(8 * 900 + 7 * 30 + 4, 8 * 900 + 7 * 30 + 6)),
        (("Cheerleader", "Scoocher", "Huge Baby"), "wild", range(27000 + 900 * 9 + 210, 27000 + 900 * 9 + 220)),
    ],
)
def test_a_sweep_finds_what_the_interpreter_finds(cards, track, numbers):
    positions, expected = positions_of(*cards, track=track), []
    turns = 0
    for number in numbers:
        inputs, more = Odometer(), True
        while more:
            if clauses := cut_clauses(play(game(), positions.case(number), inputs, with_steps=False)):
                expected.append((number, tuple(index for index, _ in inputs.tape), clauses))
            turns, more = turns + 1, inputs.advance()
    found = sweep(positions, numbers, listed=10_000)
    assert expected
    assert [(turn.position, turn.picks, set(turn.clauses)) for turn in found.listed] == expected
    assert (found.turns, found.turns_with_a_cut, found.undecided) == (turns, len(expected), {})
    assert found.cuts == Counter(clause for _, _, clauses in expected for clause in clauses)
    assert with_a_cut(positions, numbers, most_turns=10_000, limit=10_000) == {number for number, _, _ in expected}


def test_a_module_for_a_pool_of_cards_sweeps_alike():
    positions = positions_of("Copycat", "Scoocher", "Huge Baby", track="wild")
    wide, narrow = (sweep(replace(positions, pool=pool), range(3000)) for pool in (None, frozenset(positions.cards)))
    assert wide.turns_with_a_cut > 0
    assert (narrow.turns, narrow.turns_with_a_cut, narrow.cuts) == (wide.turns, wide.turns_with_a_cut, wide.cuts)


def test_a_sweep_owes_nothing_to_the_one_before_it():
    positions = positions_of("Scoocher", "Huge Baby")
    before = sweep(positions, positions.upright)
    assert sweep(positions, positions.upright, limit=1).undecided
    assert sweep(positions, positions.upright) == before


def test_a_die_that_takes_up_the_race_is_swept_too(tmp_path):
    folder = shutil.copytree(game().folder, tmp_path / "game")
    with (folder / "game.rules").open("a", encoding="utf-8") as file:
        file.write(TAKING_UP)
    positions = positions_of("Blank", "Blank", program=load(str(folder)))
    assert sweep(positions, range(30)).turns == 30 * 2 * 6


def by_seat(*cards):
    """In the edition where Centaur kicks by seat."""
    return positions_of(*cards, program=game(edition="2025"))


@pytest.mark.parametrize(
    ("cards", "spaces", "differ"),
    [(("Centaur", "Huge Baby", "Blank"), (4, 6), True), (("Centaur", "Banana", "Blank"), (4, 6), False)],
)
def test_endings_differ_only_where_the_seating_changes_the_board(cards, spaces, differ):
    one, other = by_seat(*cards), by_seat(cards[0], cards[2], cards[1])
    limits = {"most_turns": 100, "limit": 100}
    first = endings(one, one.row((0, *spaces), ()), swapped=False, **limits)
    second = endings(other, other.row((0, *spaces[::-1]), ()), swapped=True, **limits)
    assert all(first) and (first[3] != second[3]) is differ
    assert first[7:] == second[7:]
    assert not any(endings(one, range(30), swapped=False, most_turns=5, limit=100))


def test_a_position_with_too_many_ways_is_tried_by_chance_or_is_the_last():
    positions, numbers = positions_of("Magician", "Blank"), range(10)
    assert list(sweep(positions, numbers, range(20, 30), most_turns=9, gives_up=True).undecided) == [0]
    for most_turns, tries in ((9, 4), (0, 2)):
        found = sweep(positions, numbers, most_turns=most_turns, tries=tries)
        assert (found.turns, found.undecided) == (len(numbers) * (most_turns + tries), {})
    assert sweep(positions_of("Blank", "Blank"), numbers, most_turns=6, tries=4).turns == len(numbers) * 6


def test_a_cut_that_was_met_by_chance_replays():
    positions = positions_of("Hypnotist", "Scoocher", "Huge Baby")
    turns = sweep(positions, range(3000), most_turns=0, tries=3).listed
    assert turns and all(play(positions.program, turn.case()).trace.cuts for turn in turns)


def test_samples_with_the_same_luck_differ_where_the_interpreter_does():
    one, other = by_seat("Centaur", "Huge Baby", "Blank"), by_seat("Centaur", "Blank", "Huge Baby")
    rows, tries = (one.row((0, 4, 6), ()), other.row((0, 6, 4), ())), 12
    (first,) = samples(one, rows[0], tries=tries, swapped=False, limit=100)
    (second,) = samples(other, rows[1], tries=tries, swapped=True, limit=100)
    assert first != second
    for at, attempt in product(range(8), range(tries)):
        picks = sampled_picks(one, rows[0][at], attempt)
        boards = [
            play(each.program, each.case(row[at]), Picks(picks)).summary()["at"]
            for each, row in zip((one, other), rows, strict=True)
        ]
        assert (boards[0] == boards[1]) == (first[at * tries + attempt] == second[at * tries + attempt])
    assert samples(one, rows[0], tries=tries, swapped=False, limit=0) == [()]


def test_a_listed_turn_is_a_case_that_replays():
    positions = positions_of("Hypnotist", "Scoocher", "Huge Baby")
    found = sweep(positions, positions.upright, listed=3)
    assert 3 <= len(found.listed) <= 3 * len(found.cuts) < found.turns_with_a_cut
    for turn in found.listed:
        assert cut_clauses(play(game(), turn.case())) == set(turn.clauses)


def test_a_tripped_racer_rolls_no_die():
    positions = positions_of("Blank", "Blank")
    found = sweep(positions, positions.every)
    assert (found.turns, found.cuts, found.listed) == (30 * 30 * (6 + 1 + 6 + 1), {}, [])


def test_a_position_with_too_many_turns_is_undecided():
    found = sweep(positions_of("Magician", "Blank"), range(899, 901), most_turns=20)
    assert found.undecided == {899: "the turn can go more than 20 ways"}
    # In the next position Magician is tripped, which leaves one way to go.
    assert found.turns == 20 + 1


def test_a_position_that_passes_a_limit_is_undecided_and_the_sweep_goes_on():
    program = game("""
        card Giant
          text en "My power overflows on space 3."
          at the start of my turn, if my space is 3:
            move me (my space + 9999) * 9999 * 9999
    """)
    found = sweep(positions_of("Giant", "Blank", program=program), range(10))
    assert list(found.undecided) == [3]
    assert found.turns == 9 * 6


@pytest.mark.parametrize("numbers", [range(3601), range(-1, 5), range(0, 10, 2)])
def test_numbers_outside_the_positions_are_refused(numbers):
    with pytest.raises(ValueError, match="not a stretch"):
        sweep(positions_of("Blank", "Blank"), numbers)


def test_the_examples_of_the_manual_run(capsys):
    page, names = (ROOT / "docs" / "compiled-engine.md").read_text(encoding="utf-8"), {}
    for block in page.split("```python\n")[1:]:
        exec(block.split("```")[0], names)
    assert play(names["program"], names["witness"]).trace.cuts
    assert "when another racer's power happens" in capsys.readouterr().out
