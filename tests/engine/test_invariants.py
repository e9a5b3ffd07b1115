"""What holds whatever is played. Each invariant is also shown to catch a game whose rules were broken on purpose."""

import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from oracle.engine.cases import parse_case
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.outcome import play
from oracle.engine.script import Recorder
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.loader import load
from oracle.search import strategies
from oracle.wording.steps import Narrator
from tests.support import EDITIONS, ROOT, game, write

FINISH = 30
# Far more than any turn of the printed cards needs, and few enough that an endless one is soon given up.
MOST_FIRINGS = 2000

PROBES = """
    card Idler
      instead of my main move:
        choose target from the racers
        move target (if target is on Start then -2 else 0)

    card Warper
      instead of my main move:
        choose target from the racers
        choose spot from Start to the last space
        warp target to spot

    card Watcher
      when a racer moves or a racer passes a racer, quietly: do nothing
      modify the escort of a racer, quietly: do nothing
"""


def every_turn_ends(program, case, inputs):
    try:
        play(program, case, inputs, with_steps=False, limit=MOST_FIRINGS)
    except LimitReached:
        return False
    return True


def positions_stay_on_the_board(program, case, inputs):
    """The only way off the board, but for the finish, is an elimination that the trace tells of."""
    outcome = play(program, case, inputs)
    told = {line.text for line in Narrator(outcome).lines()}
    return all(
        (racer.at is None or f"{name} is eliminated." in told) if at is None else 0 <= at <= FINISH
        for racer, (name, at) in zip(case.racers, outcome.summary()["at"].items(), strict=True)
    )


def _sets_off_no_move_power(program, case, inputs, probe):
    move_events = {each.event for each in program.reactions if each.clause.rule.name == "Watcher"}
    firings = play(program, case, inputs, with_steps=False).trace.firings
    direct = [each for each in firings if each.parent and each.parent.reaction.clause.rule.name == probe]
    return not any(each.reaction.event in move_events for each in direct)


def a_zero_move_is_no_move(program, case, inputs):
    return _sets_off_no_move_power(program, case, inputs, "Idler")


def a_warp_is_no_move(program, case, inputs):
    return _sets_off_no_move_power(program, case, inputs, "Warper")


def the_finished_stay_silent(program, case, inputs):
    race, space, owners_at = lay_out(program, case).race, program.variable_named("space"), []

    class Watched(list):
        def append(self, firing):
            super().append(firing)
            if firing.owner != ir.NOBODY and not firing.reaction.clause.outlasting:
                owners_at.append(race.read(space, firing.owner))

    interpreter = Interpreter(race, inputs, Trace(with_steps=False, firings=Watched()))
    interpreter.start() if case.start else interpreter.resume()
    interpreter.play(case.turns)
    return all(0 <= at < FINISH for at in owners_at)


def situations(program, *names):
    """Single turns from anywhere, and races from Start, with the named cards among the racers."""
    printed = [card.card for card in program.cards if card.basis]
    cards = strategies.line_ups(program, [program.card_named(name) for name in names], printed)
    cases = strategies.positions(program, cards) | strategies.starts(program, cards, turns=40)
    return st.tuples(cases, strategies.seeded_inputs())


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize(
    ("invariant", "cards"),
    [
        (every_turn_ends, ()),
        (every_turn_ends, ("Huge Baby", "Scoocher")),
        (positions_stay_on_the_board, ()),
        (a_zero_move_is_no_move, ("Idler", "Watcher")),
        (a_warp_is_no_move, ("Warper", "Watcher")),
        (the_finished_stay_silent, ()),
    ],
)
@given(data=st.data())
def test_the_invariant_holds(invariant, cards, edition, data):
    program = game(PROBES, edition)
    assert invariant(program, *data.draw(situations(program, *cards)))


@pytest.mark.parametrize(
    ("invariant", "cards", "mutations"),
    [
        (every_turn_ends, ("Huge Baby", "Scoocher"), {"policy skip repeats: yes": "policy skip repeats: no"}),
        (positions_stay_on_the_board, ("Centaur",), {"the larger of reach with Start": "reach"}),
        (a_zero_move_is_no_move, ("Idler", "Watcher"), {"distance != 0": "yes"}),
        (a_warp_is_no_move, ("Warper", "Watcher"), {"        mover warps\n": "        mover moves\n"}),
        (the_finished_stay_silent, ("Gunk",), {"policy awake: they are on the track and": "policy awake:"}),
    ],
)
def test_the_invariant_catches_a_broken_rule(invariant, cards, mutations, tmp_path):
    folder = shutil.copytree(ROOT / "rules" / "magical-athlete", tmp_path / "game")
    shutil.copytree(ROOT / "rules" / "race", folder / "race")
    for file in folder.rglob("*.rules"):
        for sound, broken in mutations.items():
            file.write_text(file.read_text(encoding="utf-8").replace(sound, broken), encoding="utf-8")
    program = load(str(folder), extra=[write(tmp_path / "probes.rules", PROBES)])
    search = settings(max_examples=1000, phases=[Phase.generate])
    # `find` raises when no situation breaks the invariant.
    case, _ = find(situations(program, *cards), lambda found: not invariant(program, *found), settings=search)
    assert set(cards) <= {racer.card for racer in case.racers}


@given(data=st.data())
def test_recorded_dice_and_choices_replay_to_the_same_outcome(data):
    program = game()
    case, inputs = data.draw(situations(program))
    recorder = Recorder(inputs)
    first = play(program, case, recorder)
    again = play(program, replace(case, dice=tuple(recorder.dice), choices=tuple(recorder.choices)))
    assert again.names.race.state == first.names.race.state


@given(data=st.data())
def test_a_case_survives_being_written_and_read(data):
    case = data.draw(strategies.scripted(game(), strategies.reached_positions(game())))
    assert parse_case(json.loads(json.dumps(case.to_json()))) == case


@given(data=st.data())
def test_every_step_follows_its_cause_and_names_a_rule(data):
    lines = Narrator(play(game(), *data.draw(situations(game())))).lines()
    assert all(line.rule and line.text and (line.cause or 0) < line.number for line in lines)
