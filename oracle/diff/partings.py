"""Whether two sets of rules part in a given case, as the interpreter plays it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from oracle.engine.cases import Case, Json
from oracle.engine.endings import branches
from oracle.engine.improvising import improvise
from oracle.engine.interpreter import LimitReached
from oracle.engine.outcome import Outcome, play
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program, Track

PRIZE = "prize"

_MOST_BRANCHES = 300


def prizes(outcome: Outcome) -> dict[str, int]:
    race = outcome.names.race
    variables = [each for each in race.program.variables if (each.name, each.card) == (PRIZE, ir.NO_CARD)]
    won = {name: race.read(each, seat) for each in variables for seat, name in enumerate(outcome.names.racers)}
    return {name: points for name, points in won.items() if points}


def on_the_table(outcome: Outcome) -> dict[str, Json]:
    """What the players are left with. Whether a loop was cut on the way is no part of it."""
    return outcome.summary() | {"loop": None, "prizes": prizes(outcome)}


@dataclass(frozen=True)
class Rivals:
    left: Program
    right: Program

    @property
    def tracks(self) -> dict[str, tuple[Track, Track]]:
        """By the left one's name. Games that share no track race on their first ones."""
        shared = {
            one.name: (one, other) for one in self.left.tracks for other in self.right.tracks if one.name == other.name
        }
        return shared or {self.left.tracks[0].name: (self.left.tracks[0], self.right.tracks[0])}

    @property
    def cards(self) -> list[int]:
        """Those of the left that the right has too."""
        names = {card.name for card in self.right.cards}
        return [card.card for card in self.left.cards if card.name in names]

    def parting(self, case: Case, seed: int = 0) -> tuple[Outcome, Outcome] | None:
        """The case on each side, with the same dice and choices as far as they fit, if it ends differently."""
        if (tracks := self.tracks.get(case.track or self.left.tracks[0].name)) is None:
            return None
        sides = (self.left, tracks[0]), (self.right, tracks[1])
        if (first := improvise(self.left, replace(case, track=tracks[0].name), seed, eagerness=0.8)) is None:
            return None
        second = improvise(self.right, replace(first.case, track=tracks[1].name), seed, eagerness=0.8)
        if second is None or on_the_table(first) == on_the_table(second):
            return None
        pairs = zip(first.case.choices, second.case.choices, strict=False)
        if case.turns > 1:
            return (first, second) if all(one == other for one, other in pairs) else None
        is_real = any(not _can_match(*side, outcome) for side, outcome in zip(sides, (second, first), strict=True))
        return (first, second) if is_real else None

    def changed(self, case: Case) -> tuple[Outcome | None, Outcome | None] | None:
        """How a saved case ends on each side, if not alike. None stands for a side that cannot play it."""
        outcomes: list[Outcome | None] = [None, None]
        for at, program in enumerate((self.left, self.right)):
            with suppress(BadInput, LimitReached):
                outcomes[at] = play(program, case, with_steps=False)
        one, other = (each and each.summary() for each in outcomes)
        return None if one == other else (outcomes[0], outcomes[1])


def _can_match(program: Program, track: Track, outcome: Outcome) -> bool:
    """Whether other choices would give this outcome from its dice. If so, only the questions are put differently."""
    case, wanted = replace(outcome.case, track=track.name, choices=()), on_the_table(outcome)
    try:
        found = branches(program, case, open_choices=True, most=_MOST_BRANCHES)
        return any(on_the_table(branch.outcome) == wanted for branch in found)
    except (BadInput, LimitReached):
        return False
