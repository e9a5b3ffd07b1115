"""What a question says, once its words are read: some clauses that are given, and perhaps one that is asked."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from oracle.language.errors import BadInput

# A racer is a card's name, or one of these. Others with no name are `?1`, `?2` and so on.
ME, PRONOUN, ITSELF = "?me", "?it", "?self"

Ask = Literal["what", "does", "can", "where", "next", "points", "pair"]
Comparison = Literal["exactly", "more", "less"]


class Unread(BadInput):
    """These words cannot be worked out, or not in this reading of them. They can still be looked up."""

    def __init__(self, reason: str = "unread", **values: object) -> None:
        super().__init__(reason)
        self.reason, self.values = reason, values


@dataclass(frozen=True)
class Verb:
    """A `fact` is one that a case can hold. A `happening` is a rule of `questions.rules`, and a `power` is a card's.

    The others go by the game's own wordings; a `step` is a line of a trace.
    """

    kind: Literal["fact", "happening", "power", "term", "variable", "event", "action", "step", "loop"]
    name: str


ROLLS, REROLLS, ACCEPTS, DECLINES, CHOOSES = (
    Verb("fact", name) for name in ("rolls", "rerolls", "accepts", "declines", "chooses")
)
SPACE, TRIPPED, UPRIGHT, FINISHED, ELIMINATED, BRONZE, PLAYS, PRESENT, HOLDS = (
    Verb("fact", name)
    for name in ("space", "tripped", "upright", "finished", "eliminated", "bronze", "plays", "present", "holds")
)
# No rule tells of it: it is the loop rule that cuts a chain.
LOOPS = Verb("loop", "")
ANY_POWER = Verb("power", "")
USES_ITS_POWER = Verb("happening", "A racer uses its power")
# What a fact that is an event stands for, where there is no position.
AS_HAPPENINGS = {
    ROLLS: Verb("happening", "A racer rolls"),
    REROLLS: Verb("action", "reroll"),
    ACCEPTS: USES_ITS_POWER,
    DECLINES: USES_ITS_POWER,
}


@dataclass(frozen=True)
class Clause:
    verb: Verb
    # None in a passive that names no agent.
    subject: str | None = None
    object: str | None = None
    # Several only for dice.
    amounts: tuple[int, ...] = ()
    comparison: Comparison = "exactly"
    target: int | None = None
    origin: int | None = None
    # Where the subject is: a space, or the name of a marking.
    place: int | str | None = None
    times: int | None = None
    is_negated: bool = False
    is_asked: bool = False
    # What is asked comes `after` or `before` this, or is its direct consequence: `of`.
    link: Literal["", "after", "before", "of"] = ""

    @property
    def is_a_state(self) -> bool:
        return self.verb.kind in ("term", "variable") or (
            self.verb.kind == "fact" and self.verb not in (*AS_HAPPENINGS, CHOOSES)
        )

    @property
    def racers(self) -> tuple[str, ...]:
        """What `HOLDS` has as its object is a card, which need not be racing."""
        return tuple(filter(None, (self.subject, self.object if self.verb != HOLDS else None)))


@dataclass(frozen=True)
class Question:
    text: str
    lang: str
    ask: Ask
    clauses: tuple[Clause, ...]
    # Of whom `where` or `points` is asked.
    about: str | None = None
    track: str | None = None
    turns: int = 1
    # Below 0, it counts from the last.
    race: int | None = None
    # Whether the racers that it names are all who race.
    is_closed: bool = False
    # Each word whose spelling was mended, and what it was read as.
    mended: tuple[tuple[str, str], ...] = ()
    # Whether it took more than its words say in so many: who "I" is, or where somebody stands.
    is_inferred: bool = False

    @property
    def asked(self) -> Clause | None:
        return next((clause for clause in self.clauses if clause.is_asked), None)

    @property
    def given(self) -> list[Clause]:
        return [clause for clause in self.clauses if not clause.is_asked]

    @property
    def racers(self) -> list[str]:
        """In the order in which they are first spoken of."""
        return list(
            dict.fromkeys([*(racer for each in self.clauses for racer in each.racers), *filter(None, [self.about])])
        )


def is_nameless(racer: str) -> bool:
    return racer.startswith("?")


def as_a_happening(clause: Clause) -> Clause:
    return replace(
        clause,
        verb=AS_HAPPENINGS.get(clause.verb, clause.verb),
        is_negated=clause.is_negated != (clause.verb == DECLINES),
    )
