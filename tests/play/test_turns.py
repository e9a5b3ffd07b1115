"""Single turns at the table: the order of play in doubles, bots, races that cannot end, and replays."""

import random

import pytest

from oracle.compiled.turns import Picks
from oracle.engine import series
from oracle.engine.race import Race
from oracle.engine.reasons import reasons_in
from oracle.engine.series import Phase, Table
from oracle.engine.turns import Turn, due_to_play
from oracle.play.bots import Bots
from oracle.play.lanes import frames
from tests.play.tables import doubles, printed_game
from tests.support import game


class Told:
    """Gives these dice and answers, and takes the only option of a question that has one."""

    def __init__(self, *inputs):
        self.inputs = list(inputs)

    def draw(self, race, type, candidates):
        return self.inputs.pop(0)

    def answer(self, race, question):
        return question.options[0] if len(question.options) == 1 else self.inputs.pop(0)


def table(players, program=None, **spaces):
    """The first turn of a game. `Plain` has no power, and a racer on -1 is eliminated."""
    program = program or doubles()
    cards = tuple(-1 if name.startswith("Plain") else program.card_named(name) for name in spaces)
    race = Race(program, program.tracks[0], cards, Table(program, players).opening().state)
    for name in ("leg", "starting player"):
        race.write(program.series.variables[name], (), 1)
    race = Turn.of(race, Phase.SEAT).play(Told()).race.copy()
    for seat, space in enumerate(spaces.values()):
        race.write(program.variable_named("space"), (seat,), space)
    return Turn.of(race, Phase.RESUME).play(Told()).race.copy()


def turn(race, racer, *inputs):
    due = due_to_play(race)
    assert racer in due
    return Turn.of(race, Phase.TURN).play(Told(*[racer] * (len(due) > 1), *inputs))


def dues(race, *turns):
    """Who may play after each (racer, inputs…)."""
    return [due_to_play(race := turn(race, *each).race.copy()) for each in turns]


def bots(players):
    return Bots(Table(doubles(), players))


def test_an_extra_turn_comes_before_the_team_mate():
    race = table(3, Genius=0, Plain1=0, Plain2=0, Plain3=0, Plain4=0, Plain5=0)
    assert dues(race, (0, 3, 3), (0, None, 2), (1, 2)) == [(0,), (1,), (2, 3)]


def test_a_turn_claimed_by_a_rival_passes_the_play_to_its_player():
    race = table(3, Plain1=0, Plain2=0, Plain3=0, Plain4=0, Plain5=0, Skipper=0)
    assert dues(race, (0, 1), (5, 2), (4, 2)) == [(5,), (4,), (0, 1)]


def test_a_player_with_no_racer_left_is_passed_over():
    race = table(3, Plain1=0, Plain2=-1, Plain3=-1, Plain4=30, Plain5=0, Plain6=0)
    assert dues(race, (0, 2)) == [(4, 5)]


def test_a_racer_pays_from_its_players_bronze():
    race = table(2, Sisyphus=5, Plain1=0, Plain2=0, Plain3=0)
    race.write(race.program.variable_named("bronze"), (1,), 2)
    assert series.totals(turn(race, 0, 6).race) == (1, 0)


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
    program = game(edition="2025")
    assert Bots(Table(program, players)).can_end(table(players, program, **spaces)) is verdict
    assert bots(players).can_end(table(players, **spaces))


@pytest.mark.parametrize(
    ("spaces", "so_far", "options", "best"),
    [
        ({"Alchemist": 0, "Plain1": 9}, [1], [1, None], 1),
        ({"FlipFlop": 0, "Plain1": 20}, [], [1, 2, 3, None], 1),
        ({"FlipFlop": 20, "Plain1": 0}, [], [1, 2, 3, None], None),
        ({"Magician": 0, "Plain1": 9}, [1], [1, None], 1),
        ({"Magician": 0, "Plain1": 9}, [6], [1, None], None),
    ],
)
def test_a_bot_takes_the_option_that_serves_it(spaces, so_far, options, best):
    race = table(4, **spaces, Plain2=10, Plain3=10)
    waiting = Turn.of(race, Phase.TURN)
    waiting.picks += [face - 1 for face in so_far]
    assert options[bots(4).best_option(waiting, len(options), random.Random(0))] == best


def test_every_turn_of_a_game_can_be_explained():
    _, _, scribe = printed_game(3, True)
    for each in scribe.all(Turn)[::5]:
        outcome = reasons_in(each.before, each.phase, Picks(each.picks), each.before.names()[0]).outcome
        assert outcome.names.race.state == each.race.state
        assert [step.parts for step in outcome.trace.steps] == [step.parts for step in each.trace.steps]


def test_a_slow_replay_shows_each_change_with_its_own_step():
    race = table(4, Plain1=0, Banana=2, Scoocher=9, Plain2=20)
    space, tripped = map(race.program.variable_named, ("space", "tripped"))
    told = [(step, race) for step, race in frames(turn(race, 0, 4)) if step.kind == "told"]
    assert [
        (step.rule.name, race.read(space, 0), race.read(tripped, 0), race.read(space, 2)) for step, race in told
    ] == [
        ("A turn", 0, 0, 9),
        ("The roll", 0, 0, 9),
        ("Arriving", 4, 0, 9),
        ("Banana", 4, 1, 9),
        ("Scoocher", 4, 1, 10),
    ]
