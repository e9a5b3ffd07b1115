"""`play` and `simulate --games` follow one text: a change to any rule of the series changes both."""

from functools import cache

import pytest

from oracle.language.loader import load
from oracle.play import events
from oracle.search.batches import simulate
from oracle.search.plan import Plan
from tests.play.tables import played, seated
from tests.support import write

GAME = """
import "race"
game Tiny
  seats 2 to 6
track dry
  text en "Plain."
track wet
  mark mud on 2
rule "The board"
  define the finish line: 5
  marking mud
  when a racer stops, if the mud on the spot > 0: trip that racer
  when a racer rolls 1: give the next turn to the racer after (the racer after that racer)
  modify the main move of a racer, if the race number = 3: set it to 0
  define gold: 1
rule "A game"
"""
CARDS = "".join(f'card {letter} Pawn\n  text en "No power."\n' for letter in "BCDEFGHJKLMNOPQRSTUVWXYZ")
PLAYERS = "for (players: number) players"
# Each with its value in the game as it stands, and another.
SETTINGS = {
    "define the races in a game": ("3", "2"),
    f"define the races {PLAYERS}": (None, "players"),
    f"define the number of race (leg: number) {PLAYERS}": (None, "4 - leg"),
    "define the track of race (leg: number)": (None, "2"),
    f"define the entries {PLAYERS}": ("2", "3"),
    f"define the team size {PLAYERS}": (None, "9"),
    "define teams are always drafted": ("yes", "no"),
    f"define the laps of a draft round {PLAYERS}": (None, "3"),
    f"define the drafter at (step: number) of lap (lap: number) in round (round: number) {PLAYERS}": (None, "step"),
    "define the faces of a die": (None, "3"),
    "define the worth of rolling (face: number)": (None, "0 - face"),
    "define the first player always starts": (None, "yes"),
    f"define the starting rank of (runner: racer) out (order: number) scoring (points: number) {PLAYERS}": (
        None,
        "0 - runner's space",
    ),
    "define the rules call each racer in turn": (None, "yes"),
    f"define the racers on a first turn {PLAYERS}": (None, "1"),
    "define team-mates go in a fixed order": (None, "yes"),
    "define a claimed turn brings the team-mate along": (None, "no"),
    "define the score of (runner: racer)": (None, "runner's space"),
    "define a tie is a shared win": (None, "no"),
    "action call the race off": (None, "award the active racer the best open place"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    @cache
    def under(changed=None):
        values = {name: pair[name == changed] for name, pair in SETTINGS.items()}
        lines = "".join(f"  {name}: {value}\n" for name, value in values.items() if value)
        program = load(str(write(tmp_path_factory.mktemp("game") / "game.rules", GAME + lines + CARDS).parent))
        games = [played(seated(program, 2, seed))[0] for seed in range(3)]
        return games, simulate(Plan.of(program, 20, whole_games=True, racers=2, policy="random"), workers=1).tally

    return under


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_changed_rule_changes_both(setting, outcomes):
    (games, tally), (other_games, other_tally) = outcomes(), outcomes(setting)
    assert (games != other_games, tally != other_tally) == (True, True)


@pytest.mark.parametrize(("rule", "is_secret"), [("", True), ("  define picks are secret: no\n", False)])
def test_picks_are_secret_as_the_rules_say(rule, is_secret, tmp_path):
    """Simulated players enter their racers by lot, so only a table can tell."""
    write(tmp_path / "game.rules", GAME + "  define the races in a game: 2\n" + rule + CARDS)
    _, scribe = played(seated(load(str(tmp_path)), 2))
    assert {pick.is_secret for pick in scribe.all(events.EntryPick)} == {is_secret}
