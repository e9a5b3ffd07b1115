from collections import Counter

import pytest

from oracle.engine.compiled.sweep import Positions, sweep
from oracle.engine.outcome import play
from tests.support import ROOT, game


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
