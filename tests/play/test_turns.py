"""Single turns at the table: the order of play in doubles, bots, races that cannot end, and replays."""

import random

import pytest

from oracle.engine.outcome import play
from oracle.engine.race import Race
from oracle.engine.turns import Turn
from oracle.play.bots import best_option
from oracle.play.lanes import frames
from oracle.play.replays import as_case
from oracle.play.rota import Rota
from oracle.play.stalls import can_end
from oracle.verify.trials import Dictated
from tests.play.tables import doubles, printed_game, seated
from tests.support import game


def table(players, program=None, **spaces):
    """`Plain` has no power, and a racer on -1 is eliminated."""
    program = program or doubles()
    cards = tuple(-1 if name.startswith("Plain") else program.card_named(name) for name in spaces)
    race = Race.new(program, program.tracks[0], cards)
    for seat, space in enumerate(spaces.values()):
        race.write(program.variable_named("space"), (seat,), space)
    race = Turn(race, program.policies.resume).play(Dictated([])).race.copy()
    return race, Rota.opening(seated(program, players), race)


def dues(race, rota, *turns):
    """Who may play after each (racer, inputs…)."""
    found = []
    for racer, *inputs in turns:
        assert racer in rota.due
        turn = rota.turn(race, racer).play(Dictated(inputs))
        race, rota = turn.race.copy(), rota.after(turn)
        found.append(rota.due)
    return found


def test_an_extra_turn_comes_before_the_team_mate():
    race, rota = table(3, Genius=0, Plain1=0, Plain2=0, Plain3=0, Plain4=0, Plain5=0)
    assert dues(race, rota, (0, 3, 3), (0, None, 2), (1, 2)) == [(0,), (1,), (2, 3)]


def test_a_turn_claimed_by_a_rival_passes_the_play_to_its_player():
    race, rota = table(3, Plain1=0, Plain2=0, Plain3=0, Plain4=0, Plain5=0, Skipper=0)
    assert dues(race, rota, (0, 1), (5, 2), (4, 2)) == [(5,), (4,), (0, 1)]


def test_a_player_with_no_racer_left_is_passed_over():
    race, rota = table(3, Plain1=0, Plain2=-1, Plain3=-1, Plain4=30, Plain5=0, Plain6=0)
    assert dues(race, rota, (0, 2)) == [(4, 5)]


def test_a_racer_pays_from_its_players_bronze():
    race, rota = table(2, Sisyphus=5, Plain1=0, Plain2=0, Plain3=0)
    race.write(race.program.variable_named("bronze"), (1,), 2)
    assert rota.setup.scores(rota.turn(race, 0).play(Dictated([6])).race) == (1, 0)


@pytest.mark.parametrize(
    ("players", "spaces", "verdict"),
    [
        (4, {"Hare": 9, "Plain1": 30, "Plain2": -1, "Plain3": -1}, False),
        (4, {"Hare": 9, "Plain1": 30, "Plain2": 0, "Plain3": -1}, True),
        (2, {"Hare": 9, "Plain1": -1, "Plain2": -1, "Plain3": -1}, False),
        (2, {"Coach": 29, "Plain1": 29, "Stickler": 20, "Plain2": -1}, True),
    ],
)
def test_whether_a_race_can_still_end(players, spaces, verdict):
    # Only in 2025 does the last racer have to finish.
    assert can_end(*table(players, game(edition="2025"), **spaces)) is verdict
    assert can_end(*table(players, **spaces))


@pytest.mark.parametrize(
    ("spaces", "so_far", "options", "best"),
    [
        ({"Alchemist": 0, "Plain1": 9}, [1], [1, None], 1),
        ({"FlipFlop": 0, "Plain1": 20}, [], [1, None], 1),
        ({"FlipFlop": 20, "Plain1": 0}, [], [1, None], None),
        ({"Magician": 0, "Plain1": 9}, [1], [1, None], 1),
        ({"Magician": 0, "Plain1": 9}, [6], [1, None], None),
    ],
)
def test_a_bot_takes_the_option_that_serves_it(spaces, so_far, options, best):
    race, rota = table(4, **spaces, Plain2=10, Plain3=10)
    turn = rota.turn(race, 0)
    turn.inputs += so_far
    assert options[best_option(rota.setup, turn, 0, options, random.Random(0))] == best


def test_every_turn_of_a_game_replays_as_a_case():
    _, _, scribe = printed_game(6, True)
    for turn in scribe.all(Turn)[::5]:
        outcome = play(*as_case(turn))
        assert outcome.names.race.state == turn.race.state
        assert [step.parts for step in outcome.trace.steps] == [step.parts for step in turn.trace.steps]


def test_a_slow_replay_shows_each_change_with_its_own_step():
    race, rota = table(4, Plain1=0, Banana=2, Scoocher=9, Plain2=20)
    space, tripped = map(race.program.variable_named, ("space", "tripped"))
    told = [(step, race) for step, race in frames(rota.turn(race, 0).play(Dictated([4]))) if step.kind == "told"]
    assert [
        (step.rule.name, race.read(space, 0), race.read(tripped, 0), race.read(space, 2)) for step, race in told
    ] == [
        ("A turn", 0, 0, 9),
        ("The roll", 0, 0, 9),
        ("Arriving", 4, 0, 9),
        ("Banana", 4, 1, 9),
        ("Scoocher", 4, 1, 10),
    ]
