"""What can run, and what can change, in the races that a module is built for."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from oracle.engine.series import RACE_PHASES, Phase, action_of
from oracle.language import ir
from oracle.language.footprints import Channel, Footprint, of_reaction, of_routine
from oracle.language.program import Program
from oracle.language.walking import nodes, nodes_with_definitions, variables_read


@dataclass(frozen=True)
class Scope:
    """The races that a module must be able to run. None is no restriction; a narrower scope runs faster."""

    cards: frozenset[int] | None = None
    seats: int | None = None
    tracks: tuple[int, ...] | None = None
    # The only variables that anything but the rules will set. The others begin at their initial values.
    preset: frozenset[ir.Variable] | None = None
    # Whether it keeps a journal of each turn, which is slower.
    is_traced: bool = False
    # Whether it has the phases between races too.
    has_series: bool = False
    # Whether it has `wat/monitors.wat` and `wat/bursts.wat`, for the checker. That takes the series too.
    is_watched: bool = False
    # Rules that are nobody's power, of which a watched module says whether one fires in a loop.
    house_rules: frozenset[ir.Rule] = frozenset()


def slots_read(node: object) -> set[int]:
    return {part.slot for part in nodes(node) if isinstance(part, ir.Local)}


class Reach:
    def __init__(self, program: Program, scope: Scope) -> None:
        self.program, self.scope = program, scope
        policies = program.policies
        self.happening: Channel = (policies.happening, "when")
        self.phases = tuple(action_of(program, phase) for phase in (Phase if scope.has_series else RACE_PHASES))
        self._set_off: dict[ir.Clause, set[ir.Reaction]] = {}
        self._admit(scope.cards)
        if not all(map(self._is_printed_or_unused, policies.powers)) and self._can_name_an_absent_card():
            self._admit(None)
        self.power_sources = {variable for power in policies.powers for variable in variables_read(power)}
        sources: tuple[ir.Action | ir.Reaction, ...] = (*self._everything.calls, *self.phases, *self.reactions)
        self.bodies = tuple(source.body for source in sources)
        self.call_sites = Counter(part.action for part in nodes(self.bodies) if isinstance(part, ir.Call))

    def _admit(self, cards: frozenset[int] | None) -> None:
        self.cards = cards
        self.reactions = [
            reaction
            for reaction in self.program.reactions
            if cards is None or reaction.clause.rule.card in (ir.NO_CARD, *cards)
        ]
        self._listeners: dict[Channel, list[ir.Reaction]] = {}
        for reaction in self.reactions:
            self._listeners.setdefault((reaction.event, reaction.mode), []).append(reaction)
        self._everything = Footprint()
        for phase in self.phases:
            self._everything.absorb(self.effects(phase))
        for reaction in self.reactions:
            self._everything.absorb(self.effects(reaction))

    def _is_printed_or_unused(self, power: ir.Definition) -> bool:
        match power.body:
            case ir.Operation(op=ir.Op.CARD_OF):
                return True
            case ir.Read(variable=variable):
                return self.is_constant(variable) and variable.initial == ir.NO_CARD
        return False

    def _can_name_an_absent_card(self) -> bool:
        """If not, a borrowed power is always one of the racers' own."""
        preset = self.scope.preset
        if preset is None or any(variable.range.type == ir.CARD for variable in preset):
            return True
        routines: tuple[ir.Action | ir.Definition, ...] = (
            *self._everything.calls,
            *self.phases,
            *self.program.policies.powers,
        )
        code = (
            *(routine.body for routine in routines),
            *(each.code for each in self.reactions),
        )
        return any(map(_names_a_card, nodes_with_definitions(code)))

    def listeners(self, channel: Channel) -> list[ir.Reaction]:
        return self._listeners.get(channel, [])

    def is_constant(self, variable: ir.Variable) -> bool:
        preset = self.scope.preset
        return preset is not None and variable not in preset and variable not in self._everything.writes

    @property
    def written_in_a_race(self) -> set[ir.Variable]:
        sources: tuple[ir.Action | ir.Reaction, ...] = (*self.phases[: len(RACE_PHASES)], *self.reactions)
        return {variable for source in sources for variable in self.effects(source).writes}

    def effects(self, source: ir.Action | ir.Reaction) -> Footprint:
        return of_routine(source) if isinstance(source, ir.Action) else of_reaction(source, self.program)

    def set_off_by(self, clause: ir.Clause) -> set[ir.Reaction]:
        """Every reaction that can stand further down a chain than this clause."""
        if clause not in self._set_off:
            found = self._set_off[clause] = set()
            pending = [reaction for reaction in self.reactions if reaction.clause is clause]
            while pending:
                for channel in self.effects(pending.pop()).raises:
                    fresh = [reaction for reaction in self.listeners(channel) if reaction not in found]
                    found.update(fresh)
                    pending += fresh
        return self._set_off[clause]

    def loop_state(self, clause: ir.Clause) -> list[ir.Variable] | None:
        """What the loop rule must compare: all else is the same up and down the chain. None if it never applies."""
        below = self.set_off_by(clause)
        if not self.program.policies.skip_repeats or all(reaction.clause is not clause for reaction in below):
            return None
        own = [reaction for reaction in self.reactions if reaction.clause is clause]
        written = {variable for reaction in (*below, *own) for variable in self.effects(reaction).writes}
        return [variable for variable in self.program.variables if variable.compared and variable in written]


def _names_a_card(part: object) -> bool:
    """Other than by passing on a racer's card, or no card."""
    match part:
        case ir.Domain():
            return part.range.type == ir.CARD
        case ir.Constant():
            return part.type == ir.CARD and part.value != ir.NO_CARD
        case ir.Read():
            return part.variable.range.type == ir.CARD and part.variable.initial != ir.NO_CARD
        case ir.Operation():
            return part.type == ir.CARD and part.op not in (ir.Op.CARD_OF, ir.Op.IF)
        case ir.Fold() | ir.Marking():
            return part.type == ir.CARD
    return False


def channels_of(statement: ir.Moment | ir.Attempt | ir.Adjust) -> set[Channel]:
    if isinstance(statement, ir.Moment):
        return {(part.event, "when") for part in nodes(statement.body) if isinstance(part, ir.Raise)}
    return {(statement.raised.event, "instead" if isinstance(statement, ir.Attempt) else "modify")}
