"""The typed IR: what the interpreter runs and every other back end translates.

Every value is an integer. A truth is 0 or 1; a racer is a seat, or NOBODY; a set of racers has one
bit a seat; a card is its index, or NO_CARD; a kind is the index of one of its options. Expressions
have no effects and cannot fail. Actions and definitions never call themselves, so only reactions can
make a chain go on.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from math import prod
from typing import Literal

from oracle.language.errors import Place

NOBODY = -1
NO_CARD = -1
# In place of a card, for the wordings that only the rules of the series know.
SERIES = -2
# Likewise for those of the rules `for use on demand`.
EVERYDAY = -3
MAX_WEIGHT = 100
# No fixed number, and so no variable, goes beyond this either way.
LARGEST = 2**30 - 1
# The basis of a rule that the game's source does not give.
ASSUMED = "assumed"


@dataclass(frozen=True)
class Type:
    name: str
    options: tuple[str, ...] = ()


NUMBER = Type("number")
TRUTH = Type("truth")
RACER = Type("racer")
RACERS = Type("racers")
CARD = Type("card")


@dataclass(frozen=True)
class Range:
    """The values from `low` to `high`, both included."""

    type: Type
    low: int
    high: int

    def __len__(self) -> int:
        return self.high - self.low + 1

    def clamp(self, value: int) -> int:
        return self.low if value < self.low else self.high if value > self.high else value


# ---- Declared things. They compare by identity. ----------------------------------------------------


@dataclass(eq=False)
class Variable:
    """A table of cells in the state. A card's memory has the racer who owns it as its first index."""

    name: str
    range: Range
    indices: tuple[Range, ...]
    initial: int
    per_turn: bool = False
    compared: bool = True
    card: int = NO_CARD
    offset: int = 0
    # A game can make it part of the position, beside the spaces. An answer then reports it.
    on_table: Literal["", "in view", "secret"] = ""
    # Whether a game's next race takes it over.
    is_kept: bool = False
    # Whether only the rules of the series know it.
    of_series: bool = False
    # Only monitors use it: it is no part of a position, and to write it is no effect.
    is_ghost: bool = False

    @cached_property
    def size(self) -> int:
        return prod(map(len, self.indices))

    def cell(self, *indices: int) -> int | None:
        """Where this entry is in the state; None outside the table, where it reads as `initial`."""
        position = 0
        for index, bounds in zip(indices, self.indices, strict=True):
            if not bounds.low <= index <= bounds.high:
                return None
            position = position * (bounds.high - bounds.low + 1) + index - bounds.low
        return self.offset + position


@dataclass(eq=False)
class Event:
    """Its fields are the slots of its wording, then its details. They fill a reaction's first locals."""

    name: str
    fields: tuple[tuple[str, Type], ...]
    # A value is an event that `modify` rules adjust. The number under adjustment is its last field.
    range: Range | None = None
    # Told after each adjustment; its locals are the fields, then the value as it was before.
    tell: Tell | None = None
    tell_locals: int = 0


@dataclass(eq=False)
class Definition:
    name: str
    parameters: tuple[Type, ...]
    body: Expression
    locals: int


@dataclass(eq=False)
class Action:
    name: str
    parameters: tuple[tuple[str, Type], ...]
    body: Block
    locals: int
    # The body with its edges, if it has any.
    watched: Block | None = None


@dataclass(eq=False)
class Rule:
    """A numbered rule of the game, or a card."""

    name: str
    place: Place
    number: str = ""
    card: int = NO_CARD
    names: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    basis: tuple[str, ...] = ()
    # By language: the words by which players speak of what it does.
    verbs: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # By language: what else players call it.
    synonyms: dict[str, tuple[str, ...]] = field(default_factory=dict)
    flavours: dict[str, str] = field(default_factory=dict)
    # Where a picture is named, and its file's name.
    art: tuple[Place, str] | None = None
    # The words and numbers of its clauses, definitions and actions, with a line for each phrase.
    formal: str = ""
    # For a card's read-back: each file's text, with the lines on which the members in force begin,
    written: list[tuple[str, frozenset[int]]] = field(default_factory=list, repr=False)
    # and each run of its words that could be read as a term.
    understood: list[tuple[tuple[str, ...], Expression]] = field(default_factory=list, repr=False)
    # The rules whose definitions it uses.
    rests_on: list[Rule] = field(default_factory=list, repr=False)
    # Whether it is one of `rules/series/`, or amends one.
    of_series: bool = False
    # A house rule with a card of its own. It is nobody's power.
    is_twist: bool = False
    # It is part of the game only once something uses it.
    on_demand: bool = False
    tags: tuple[str, ...] = ()

    @property
    def shelf(self) -> int:
        """Whose own wordings it knows, beside the game's."""
        return SERIES if self.of_series else self.card


@dataclass(eq=False)
class Clause:
    """One `when`, `instead of` or `modify` as it is written. The loop rule counts it as one power."""

    rule: Rule
    place: Place
    heading: str
    quiet: bool = False
    outlasting: bool = False
    # Counts how often it has begun. At the top of its range the clause no longer applies.
    uses: Variable | None = None
    # It is the verifier's, and changes nothing in the race.
    watching: bool = False
    # Counts, for each racer, how often any clause of this card has begun in this turn. At the top it is cut.
    cap: Variable | None = None
    # Within a moment, all clauses of a lower stage come first: -1 for `first`, 1 for `last`.
    stage: int = 0
    # It only marks that a `while` holds. The effect itself is in the terms that read what it changes.
    is_lasting: bool = False

    @property
    def counters(self) -> tuple[Variable, ...]:
        return tuple(filter(None, (self.uses, self.cap)))


Mode = Literal["when", "instead", "modify"]


@dataclass(eq=False)
class Reaction:
    """A clause, for one of the events that set it off. `bindings` run first, then `guard` is tested."""

    clause: Clause
    mode: Mode
    event: Event
    bindings: tuple[Assign, ...]
    guard: Expression
    body: Block
    locals: int

    @property
    def code(self) -> tuple[tuple[Assign, ...], Expression, Block]:
        return self.bindings, self.guard, self.body


@dataclass(frozen=True)
class Measure:
    """What `value` will be as the race ends, foreseen from any position: no less than `least`, no more than `most`."""

    name: str
    value: Definition
    least: Definition
    most: Definition


@dataclass(eq=False)
class Promise:
    """It is broken when a reaction raises `broken`, or when a turn ends with a debt unpaid."""

    rule: Rule
    place: Place
    text: str
    variables: tuple[Variable, ...]
    reactions: tuple[Reaction, ...]
    broken: Event
    debts: tuple[Variable, ...]
    # The claims that a game's own rule can make about whole races, and the tracks that it is made for, if not all.
    always: tuple[Definition, ...] = ()
    lowers: tuple[Definition, ...] = ()
    measures: tuple[Measure, ...] = ()
    tracks: tuple[str, ...] = ()


@dataclass(eq=False)
class Edge:
    """A special case of the rules. `event` has the fields of the event that is missed, or else just `me`."""

    rule: Rule
    kind: str
    text: str
    settled: bool
    event: Event
    missed: Event | None
    shaped_by: Event | None


@dataclass(eq=False)
class Monitor:
    """Something that the checker watches for. An `Alarm` rings it, alike in every back end."""

    # The card or rule that it is about; None if it is about the race, whoever is to blame.
    rule: Rule | None
    # Whether it matters only that it rings, and not in which turn.
    only_counts: bool = field(default=False, kw_only=True)


# ---- Expressions -----------------------------------------------------------------------------------


class Op(Enum):
    ADD = "add"
    SUBTRACT = "subtract"
    MULTIPLY = "multiply"
    DIVIDE = "divide"  # by a positive constant, rounding down
    EQUAL = "equal"
    LESS = "less"
    NOT = "not"
    AND = "and"
    OR = "or"
    IF = "if"
    ONLY = "only"  # the set of one racer; empty for nobody
    MEMBER = "member"  # racer, set
    UNION = "union"
    WITHOUT = "without"
    COUNT = "count"
    SEATED = "seated"  # every racer in the race
    GROUP = "group"  # the racers first named by each `next` of the open `together`
    CARD_OF = "card of"
    SEATS = "seats"  # clockwise from one racer to another; 0 if either is nobody
    ME = "me"  # the owner of the running reaction; nobody for the game's own rules


@dataclass(frozen=True)
class Constant:
    type: Type
    value: int


@dataclass(frozen=True)
class Local:
    type: Type
    slot: int


@dataclass(frozen=True)
class Read:
    type: Type
    variable: Variable
    indices: tuple[Expression, ...]


@dataclass(frozen=True)
class Marking:
    """What the track prints on a space; 0 where it prints nothing."""

    type: Type
    name: str
    space: Expression


@dataclass(frozen=True)
class Operation:
    type: Type
    op: Op
    operands: tuple[Expression, ...] = ()


@dataclass(frozen=True)
class Apply:
    type: Type
    definition: Definition
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Pick:
    """How many of a group a wording speaks of: `the leader` of one, `a racer` of some, `every racer` of all."""

    how: Literal["one", "some", "all", "count"]
    # For a count, the lowest and the highest number of each stretch that will do.
    stretches: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Fold:
    """Evaluates `value` with each racer of `source` in `slot`.

    `filter` keeps those for whom it holds. `lowest`, `highest` and `total` are 0 for an empty set.
    `best` is the racer with the lowest value, the lowest seat among equals, or nobody.
    """

    type: Type
    kind: Literal["filter", "lowest", "highest", "total", "best"]
    slot: int
    source: Expression
    value: Expression
    # On a `best` that stands for racers of a group. The front end makes a choice or a count of it.
    pick: Pick | None = None


Expression = Constant | Local | Read | Marking | Operation | Apply | Fold

YES = Constant(TRUTH, 1)


# ---- Statements ------------------------------------------------------------------------------------


@dataclass(frozen=True)
class Written:
    """Where a statement stands and how it reads, for a message about it."""

    place: Place
    text: str


@dataclass(frozen=True)
class Domain:
    """The values of `range`, lowest first, for which `condition` holds with the value in `slot`."""

    slot: int
    range: Range
    condition: Expression


@dataclass(frozen=True)
class Assign:
    slot: int
    value: Expression
    # A `let`: the name ends with its block.
    declares: bool = False


@dataclass(frozen=True)
class Write:
    """Stores the value, held within the variable's range. A change is an effect of the running reaction."""

    variable: Variable
    indices: tuple[Expression, ...]
    value: Expression
    written: Written | None = field(default=None, compare=False, kw_only=True)


@dataclass(frozen=True)
class If:
    condition: Expression
    then: Block
    otherwise: Block = ()
    written: Written | None = field(default=None, compare=False, kw_only=True)


@dataclass(frozen=True)
class ForEach:
    """The members and their keys are fixed first. It runs by the first key, then the next, then by value."""

    domain: Domain
    keys: tuple[Expression, ...]
    body: Block


@dataclass(frozen=True)
class Call:
    """A queued call waits, with its arguments, for the end of the open `together`, if there is one."""

    action: Action
    arguments: tuple[Expression, ...]
    queued: bool = False


@dataclass(frozen=True)
class Together:
    """The outermost one in a reaction runs the queued calls in order, then the happenings that it held."""

    body: Block


@dataclass(frozen=True)
class Raise:
    event: Event
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Moment:
    """Collects the events that its body raises, then lets `when` rules react to them."""

    body: Block


@dataclass(frozen=True)
class Attempt:
    """Runs `body` unless an `instead of` rule begins. To be replaced is an effect of the running reaction."""

    raised: Raise
    body: Block


@dataclass(frozen=True)
class Adjust:
    """Passes the last argument through the `modify` rules, and puts the result in `slot`."""

    slot: int
    raised: Raise


@dataclass(frozen=True)
class May:
    decider: Expression
    then: Block
    otherwise: Block
    # Whether `then` goes on to a choice, whose answer can stand for "yes" too.
    leads_to_choice: bool
    # Where it is written, for the trace.
    rule: Rule
    written: Written | None = field(default=None, compare=False, kw_only=True)


@dataclass(frozen=True)
class Choose:
    """With no candidate, or when it is declined, it acts as `Stop`."""

    decider: Expression
    domain: Domain
    optional: bool
    rule: Rule
    # What the rule calls the thing that is chosen.
    name: str = field(default="", compare=False)
    # Whether it is hidden from the other players.
    is_secret: bool = False
    written: Written | None = field(default=None, compare=False, kw_only=True)


@dataclass(frozen=True)
class Draw:
    """A choice made by chance. With no candidate it acts as `Stop`."""

    domain: Domain
    # How many lots each candidate has, from 1 to MAX_WEIGHT. It is offered to the inputs once for each.
    weight: Expression | None = None
    # For wording it: where it is written, what that calls the result, and whether it is the game's die.
    rule: Rule | None = field(default=None, compare=False, kw_only=True)
    name: str = field(default="", compare=False, kw_only=True)
    is_roll: bool = field(default=False, compare=False, kw_only=True)
    written: Written | None = field(default=None, compare=False, kw_only=True)


@dataclass(frozen=True)
class Tell:
    """A step of the trace, by language. It changes nothing."""

    rule: Rule
    wordings: tuple[tuple[str, tuple[str | Expression, ...]], ...]
    # Whether it is shown only as the cause of another step.
    needs_effect: bool = False


@dataclass(frozen=True)
class Begin:
    """Stands before each effect in a reaction. The first one applies the cap and the loop rule, and spends a use."""


@dataclass(frozen=True)
class Happen:
    """The running power has happened, once more."""


@dataclass(frozen=True)
class Stop:
    """Leaves the reaction or action. It never stands inside `Together` or `Moment`."""


@dataclass(frozen=True)
class EndRace:
    """Nothing more resolves."""


@dataclass(frozen=True)
class Alarm:
    """Rings a monitor. It changes nothing, and no rules file can say it."""

    monitor: Monitor


Statement = (
    Assign | Write | If | ForEach | Call | Together | Raise | Moment | Attempt | Adjust
    | May | Choose | Draw | Tell | Begin | Happen | Stop | EndRace | Alarm
)  # fmt: skip
Block = tuple[Statement, ...]
