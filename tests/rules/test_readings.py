"""The switchable readings, and what carries over from one race to the next."""

import random

import pytest

from oracle.engine.cases import parse_case
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.layout import lay_out
from oracle.engine.outcome import play
from oracle.language.loader import load
from tests.support import game, outcome


@pytest.mark.parametrize(("value", "tripped"), [("rechecked", []), ("latched", ["Romantic"])])
def test_conditions(value, tripped):
    played = outcome(load(readings={"conditions": value}), {"Romantic": 2, "Baba Yaga": 5}, dice=[3])
    assert (played.summary()["at"]["Romantic"], played.summary()["tripped"]) == (7, tripped)


@pytest.mark.parametrize(
    ("edition", "value", "at"), [("2025", "backwards", 19), ("fr", "zero", 20), ("2026", "zero", 20)]
)
def test_negative_move_outranks_the_edition(edition, value, at):
    program = load(edition=edition, readings={"negative-move": value})
    assert outcome(program, {"Blimp": 20, "Gunk": 3}, dice=[1]).summary()["at"]["Blimp"] == at


@pytest.mark.parametrize(("value", "bronze"), [("limited", 0), ("unlimited", 1)])
def test_bronze(value, bronze):
    racers = [{"card": "Lovable Loser", "at": 0}, {"card": "Blank", "at": 9, "bronze": 43}]
    played = play(load(readings={"bronze": value}), parse_case({"racers": racers, "dice": [1]}))
    assert played.summary()["bronze"].get("Lovable Loser", 0) == bronze


@pytest.mark.parametrize(
    ("edition", "value", "bronze"), [("2026", "limited", 43), ("2026", "unlimited", 44), ("fr", "unlimited", 1)]
)
def test_a_scoring_lap_ends_whatever_the_supply(edition, value, bronze):
    program = load(edition=edition, readings={"bronze": value})
    summary = outcome(program, {"Hare": 3, "Scoocher": 13, "Huge Baby": 14}, dice=[1], track="wild").summary()
    assert (summary["bronze"], summary["loop"]) == ({"Scoocher": bronze}, True)


def test_a_latched_baba_yaga_happens_once_for_a_duelist_who_got_away():
    duel = {"dice": [3, 6, 1], "choices": [{"by": "Duelist", "answer": "Baba Yaga"}]}
    played = outcome(load(readings={"conditions": "latched"}), {"Duelist": 3, "Baba Yaga": 6, "Scoocher": 0}, **duel)
    assert (played.summary()["at"]["Scoocher"], played.summary()["tripped"]) == (2, ["Duelist"])


def _race(program, racers):
    return lay_out(program, parse_case({"racers": [{"card": card, "at": at} for card, at in racers.items()]})).race


@pytest.mark.parametrize(("value", "silver"), [("1223", [1, 2, 2, 3]), ("2334", [2, 3, 3, 4])])
def test_prizes_over_four_races(value, silver):
    program, paid = load(readings={"silver": value}), []
    for number in (1, 2, 3, 4):
        race = _race(program, {"Blank": 29, "Blank 2": 29})
        race.write(program.variable_named("race number"), (), number)
        Interpreter(race, RandomInputs(random.Random(0))).play(2)
        paid.append(tuple(race.read(program.variable_named("prize"), seat) for seat in (0, 1)))
    assert paid == list(zip([3, 4, 4, 5], silver, strict=True))


def test_twin_takes_the_power_of_an_earlier_winner_with_its_before_race_power():
    program = game()
    race = _race(program, {"Twin": 0, "Blank": 0})
    race.write(program.variable_named("has won a race"), (program.card_named("Sisyphus"),), 1)
    Interpreter(race, RandomInputs(random.Random(0), eagerness=1)).start()
    assert race.read(program.variable_named("bronze"), 0) == 4
