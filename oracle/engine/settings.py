"""What a game's rules say about a whole game, read from their definitions by wording."""

from __future__ import annotations

from oracle.engine.activation import Activation
from oracle.engine.evaluation import Evaluators
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program

RACES = "races in a game"
TRACK = "track of race (number)"
TEAM_SIZE = "team size for (number) players"
ENTRIES = "entries for (number) players"
LAPS = "laps of a draft round for (number) players"
DRAFTER = "drafter at (number) of lap (number) in round (number) for (number) players"
FACES = "faces of a die"
ROLL_WORTH = "worth of rolling (number)"
SECRET_PICKS = "picks is secret"
STARTING_RANK = "starting rank of (racer) out (number) scoring (number) for (number) players"
FIRST_TURN = "racers on a first turn for (number) players"
FIXED_ORDER = "team-mates go in a fixed order"
WHOLE_CLAIM = "a claimed turn brings team-mate along"
SCORE = "score of (racer)"
SHARED_WIN = "a tie is a shared win"
CALL_OFF = "call race off"
# A game can leave these out.
ALWAYS_DRAFTED = "teams is always drafted"
RACES_FOR = "races for (number) players"
NUMBER_OF_RACE = "number of race (number) for (number) players"
NO_ROLL_OFF = "first player always starts"
OWN_ORDER = "rules call each racer in turn"
FACE_DOWN = "{} is face down"
# For a game whose players are not its racers. The slot takes the name of their kind.
PLAYERS = "number of players"
ENTRY = "entry of ({})"

_MOST_RACES = 99


class Terms:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._evaluators = Evaluators()
        self._no_race = Race.new(program, program.tracks[0], ())

    def __call__(self, wording: str, *arguments: int, race: Race | None = None) -> int:
        if (term := self.program.terms.get(wording)) is None:
            raise BadInput(f"{self.program.name} cannot be played as a whole game: no rule defines `{wording}`")
        return self.value(term, *arguments, race=race)

    def value(self, term: ir.Definition, *arguments: int, race: Race | None = None) -> int:
        return int(self._evaluators[term.body](Activation(race or self._no_race), [*arguments, *[0] * term.locals]))

    def get(self, wording: str, *arguments: int, default: int = 0) -> int:
        return self(wording, *arguments) if wording in self.program.terms else default

    def race_numbers(self, players: int) -> list[int]:
        """What the variable `race number` is in each race of a game."""
        is_by_players = RACES_FOR in self.program.terms
        races = (
            self.count(RACES_FOR, players, most=_MOST_RACES) if is_by_players else self.count(RACES, most=_MOST_RACES)
        )
        return [self.get(NUMBER_OF_RACE, leg, players, default=leg) for leg in range(1, races + 1)]

    def count(self, wording: str, *arguments: int, most: int) -> int:
        """A term that a game could not be played with if it were 0 or huge."""
        if not 1 <= (value := self(wording, *arguments)) <= most:
            raise BadInput(f"the rules make `{wording}` {value}, but it has to be from 1 to {most}")
        return value

    def action(self, wording: str) -> ir.Action | None:
        return self.program.actions.get(wording)
