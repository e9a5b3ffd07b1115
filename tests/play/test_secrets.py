"""Previews and bots know no more than a player does, and a game's own order of play holds."""

import random

import pytest

from oracle.engine.race import Race
from oracle.engine.series import Phase
from oracle.engine.turns import Turn
from oracle.play import events
from oracle.play.bots import Bots
from oracle.play.previews import preview
from tests.play.tables import Scribe, mover, moves, played, seated
from tests.rules.test_other_games import rules


def near_the_line(cars):
    """Cars 0 and 1 are one short of it, and the first player is to move."""
    program = rules("jerrycan-race")
    race = Race.new(program, program.tracks[0], tuple(range(6)))
    for seat, space in enumerate([18, 18, 5, 4, 3, 2]):
        race.write(program.variable_named("space"), (seat,), space)
    for player, car in enumerate(cars):
        race.write(program.variable_named("car"), (player,), car)
    return Turn.of(race, Phase.TURN)


def test_a_preview_stops_before_a_secret():
    for cars in ([2, 0, 3, 4], [2, 5, 3, 4]):
        turn = near_the_line(cars)
        (home,), (short,) = preview(turn, 0).endings, preview(turn, 2).endings
        assert (home.is_complete, home.race.over, short.is_complete) == (False, False, True)
        assert turn.inputs == [] and turn.race.state == turn.before.state


def test_a_bot_knows_its_own_car_and_no_other():
    bots = Bots(seated(rules("jerrycan-race"), 4).table)

    def picks(cars):
        return [bots.best_option(near_the_line(cars), 6, random.Random(seed)) for seed in range(5)]

    assert picks([1, 0, 3, 4]) == [1] * 5
    assert picks([2, 0, 3, 4]) == picks([2, 1, 3, 4]) == picks([2, 5, 3, 4])


def test_a_turn_ends_as_its_preview_said():
    class Seer(Scribe):
        def decide(self, decision):
            index = super().decide(decision)
            if isinstance(decision, events.PowerPick):
                foreseen.append((decision.turn, preview(decision.turn, [*decision.question.candidates, None][index])))
            return index

    foreseen, setup = [], seated(rules("office-tower"), 2, seed=3)
    _, seer = played(setup, host=Seer)
    certain = [
        (turn, [end.race.state for end in seen.endings])
        for turn, seen in foreseen
        if not seen.has_more and all(end.is_complete for end in seen.endings)
    ]
    assert len(certain) > 10 and all(turn.race.state in states for turn, states in certain)
    assert moves(seer.journal) == moves(played(setup)[1].journal)


def test_in_the_biathlon_the_leader_opens_a_round_whatever_its_team():
    class Impatient(Scribe):
        def pause(self, turn, race, due):
            turns.extend([turn] * (turn.phase is Phase.TURN))
            if len(turns) == 16:
                raise KeyboardInterrupt

    program, turns = rules("biathlon", None, (("team", "2"),)), []
    with pytest.raises(KeyboardInterrupt):
        played(seated(program, 2, seed=1, draft=True), host=Impatient)
    space = program.variable_named("space")
    assert [mover(turn) for turn in turns[:4]] == [0, 2, 1, 3]
    for first in (4, 8, 12):
        order = [turns[first].before.read(space, mover(turn)) for turn in turns[first : first + 4]]
        assert order == sorted(order, reverse=True) and len(set(order)) > 1
