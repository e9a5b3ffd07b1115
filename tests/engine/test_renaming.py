"""A racer that another remembers can still be turned into a blank, so it is not blamed for standing there."""

from oracle.compiled.protocol import Fate
from oracle.engine.cases import Case, Entrant
from oracle.engine.improvising import improvise
from oracle.engine.renaming import with_racers, without_power
from oracle.search.monitored import MonitoredEngine
from oracle.search.shrink import shrink
from oracle.wording.witnesses import position_text
from tests.support import game

MEMORY = {"copied power": "Stickler", "model": "Stickler", "last options": ["Banana", "Coach", "Stickler"]}
TIED = Case(
    "tied",
    (Entrant("Copycat", 29, memory=MEMORY), *(Entrant(name, 29) for name in ("Banana", "Coach", "Stickler"))),
    "mild",
)
GRUDGE = """
    card Grudge
      remember my foe: racer
      instead of a racer moving, if my foe is on the track: do nothing
"""


def test_a_stall_is_not_laid_at_the_door_of_a_racer_that_is_only_remembered():
    program = game(GRUDGE)
    racers = Entrant("Grudge", 29, memory={"foe": "Banana"}), Entrant("Banana", 29)
    outcome = improvise(program, Case("stuck", racers, "mild"))
    engine = MonitoredEngine(program, ())

    def cannot_end(each):
        return engine.fate(each.names.race, proofs_only=True) is Fate.STUCK

    assert cannot_end(outcome)
    assert {racer.card for racer in shrink(program, outcome, cannot_end).case.racers} == {"Grudge", "Blank"}


def test_nobody_is_left_with_the_power_of_a_blank():
    assert improvise(game(), without_power(game(), TIED, "Stickler")) is None


def test_memories_follow_blanks_that_are_numbered_anew():
    racers = [Entrant("Mastermind", 3, memory={"tip": "Blank 2"}), Entrant("Blank", 4), Entrant("Blank 2", 5)]
    case = with_racers(game(), Case("tip", tuple(racers)), [racers[0], racers[2]])
    assert case.racers == (Entrant("Mastermind", 3, memory={"tip": "Blank"}), Entrant("Blank", 5))


def test_a_group_in_a_memory_is_put_in_words():
    assert "last options: Banana + Coach + Stickler" in position_text(improvise(game(), TIED), "en")
