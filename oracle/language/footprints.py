"""What each reaction could read, write and raise, judged from its text alone."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from oracle.language import ir
from oracle.language.program import Program
from oracle.language.walking import nodes

# The reactions of one mode to one event.
Channel = tuple[ir.Event, ir.Mode]


@dataclass
class Footprint:
    reads: set[ir.Variable] = field(default_factory=set)
    writes: set[ir.Variable] = field(default_factory=set)
    # The variables of which it may write another racer's entry, not just its owner's.
    writes_to_others: set[ir.Variable] = field(default_factory=set)
    raises: set[Channel] = field(default_factory=set)
    calls: set[ir.Action] = field(default_factory=set)
    rings: set[ir.Monitor] = field(default_factory=set)
    ends_race: bool = False
    groups: bool = False
    # Whether it speaks of `me`, or of those acting together.
    is_personal: bool = False

    def absorb(self, other: Footprint) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.writes_to_others |= other.writes_to_others
        self.raises |= other.raises
        self.calls |= other.calls
        self.rings |= other.rings
        self.ends_race |= other.ends_race
        self.is_personal |= other.is_personal


def of_code(code: object) -> Footprint:
    found = Footprint()
    hooked = set()
    for node in nodes(code):
        if isinstance(node, ir.Read):
            found.reads.add(node.variable)
        elif isinstance(node, ir.Write):
            found.writes.add(node.variable)
            if node.indices[:1] != (ir.Operation(ir.RACER, ir.Op.ME),):
                found.writes_to_others.add(node.variable)
        elif isinstance(node, ir.Alarm):
            found.rings.add(node.monitor)
        elif isinstance(node, ir.Apply):
            found.absorb(of_routine(node.definition))
        elif isinstance(node, ir.Call):
            found.calls.add(node.action)
            found.absorb(of_routine(node.action))
        elif isinstance(node, ir.Attempt | ir.Adjust):
            hooked.add(id(node.raised))
            found.raises.add((node.raised.event, "instead" if isinstance(node, ir.Attempt) else "modify"))
        elif isinstance(node, ir.Raise) and id(node) not in hooked:
            found.raises.add((node.event, "when"))
        found.ends_race |= isinstance(node, ir.EndRace)
        found.is_personal |= isinstance(node, ir.Operation) and node.op in (ir.Op.ME, ir.Op.GROUP)
        found.groups |= isinstance(node, ir.Together)
    return found


@cache
def of_routine(routine: ir.Action | ir.Definition) -> Footprint:
    return of_code(routine.body)


@cache
def of_reaction(reaction: ir.Reaction, program: Program) -> Footprint:
    clause, policies = reaction.clause, program.policies
    found = of_code(reaction.code)
    found.reads.update(clause.counters)
    found.writes.update(clause.counters)
    if clause.rule.card != ir.NO_CARD:
        for definition in (policies.first, policies.awake, *policies.powers):
            found.absorb(of_routine(definition))
        if not clause.quiet or any(isinstance(node, ir.Happen) for node in nodes(reaction.body)):
            found.raises.add((policies.happening, "when"))
    return found


@cache
def holdings(program: Program) -> frozenset[ir.Variable]:
    """The variables that say who has which power."""
    return frozenset(variable for power in program.policies.powers for variable in of_routine(power).reads)


@cache
def is_a_borrower(program: Program, rule: ir.Rule) -> bool:
    """Whether it can change who has which power."""
    own = (each for each in program.reactions if each.clause.rule is rule)
    return any(holdings(program) & of_reaction(each, program).writes for each in own)


@cache
def _announcements(program: Program) -> list[ir.Moment | ir.Raise]:
    """Every place where a race could raise an event."""
    policies, seen = program.policies, set()
    waiting: list[object] = [policies.start.body, policies.turn.body, *(each.body for each in program.reactions)]
    found: list[ir.Moment | ir.Raise] = []
    for node in (node for code in waiting for node in nodes(code)):
        if isinstance(node, ir.Call) and node.action not in seen:
            seen.add(node.action)
            waiting.append(node.action.body)
        elif isinstance(node, ir.Moment | ir.Raise):
            found.append(node)
    return found


@cache
def rivals(program: Program, channel: Channel) -> frozenset[Channel]:
    """The channels whose listeners can be waiting in line with this one's."""
    moments = (of_code(each.body).raises for each in _announcements(program) if isinstance(each, ir.Moment))
    return frozenset({channel}).union(*(raised for raised in moments if channel in raised))


def carried_by(program: Program, event: ir.Event) -> set[ir.Variable]:
    """The variables from which the event's fields are filled in."""
    raises = (each for each in _announcements(program) if isinstance(each, ir.Raise) and each.event is event)
    return of_code(tuple(each.arguments for each in raises)).reads


class Web:
    """Which of some reactions could set off which others."""

    def __init__(self, program: Program, reactions: Iterable[ir.Reaction]) -> None:
        self.program = program
        self.reactions = tuple(reactions)
        self._listeners: dict[Channel, list[ir.Reaction]] = {}
        for reaction in self.reactions:
            self._listeners.setdefault((reaction.event, reaction.mode), []).append(reaction)
        self._consequences: dict[frozenset[Channel], Footprint] = {}

    def footprint(self, reaction: ir.Reaction) -> Footprint:
        return of_reaction(reaction, self.program)

    def listeners(self, *channels: Channel) -> list[ir.Reaction]:
        found = [reaction for channel in channels for reaction in self._listeners.get(channel, ())]
        return sorted(found, key=self.program.reaction_order.__getitem__)

    def set_off_by(self, channels: Iterable[Channel]) -> list[ir.Reaction]:
        """Directly or down a chain."""
        seen = set(channels)
        waiting = list(seen)
        while waiting:
            for reaction in self._listeners.get(waiting.pop(), ()):
                waiting += self.footprint(reaction).raises - seen
                seen |= self.footprint(reaction).raises
        return self.listeners(*seen)

    def in_a_turn(self) -> list[ir.Reaction]:
        """Those that a turn can set off, as against those that belong to the start of a race."""
        return self.set_off_by(of_routine(self.program.policies.turn).raises)

    def consequences(self, channels: Iterable[Channel]) -> Footprint:
        key = frozenset(channels)
        if key not in self._consequences:
            self._consequences[key] = Footprint()
            for reaction in self.set_off_by(key):
                self._consequences[key].absorb(self.footprint(reaction))
        return self._consequences[key]

    def recurring(self) -> Web:
        """Those on a cycle or below one. Nothing else can go on firing for ever within a turn."""
        kept = self.reactions
        while True:
            raised = {channel for reaction in kept for channel in self.footprint(reaction).raises}
            fewer = tuple(reaction for reaction in kept if (reaction.event, reaction.mode) in raised)
            if len(fewer) == len(kept):
                return Web(self.program, kept)
            kept = fewer

    def influential(self) -> list[ir.Reaction]:
        """Those that a cycle depends on. The rest could be struck out, and every chain would go on the same."""
        found = {each for each in self.reactions if each in self.set_off_by(self.footprint(each).raises)}
        while True:
            needed = Footprint()
            for reaction in found:
                needed.absorb(self.footprint(reaction))
            more = {
                reaction
                for reaction in self.reactions
                if not needed.reads.isdisjoint(self.footprint(reaction).writes)
                or (reaction.mode != "when" and (reaction.event, reaction.mode) in needed.raises)
                or not found.isdisjoint(self.listeners(*self.footprint(reaction).raises))
                or (found and self.footprint(reaction).ends_race)
            }
            if more <= found:
                return [reaction for reaction in self.reactions if reaction in found]
            found |= more


@cache
def lasting_memory(program: Program, card: int) -> frozenset[ir.Variable]:
    """What a card can carry from one turn to the next, other than spaces, trips and points."""
    if card == ir.NO_CARD:
        return frozenset()
    own = [of_reaction(reaction, program) for reaction in program.reactions if reaction.clause.rule.card == card]
    turn_writes = of_routine(program.policies.turn).writes
    return frozenset(
        variable
        for footprint in own
        for variable in footprint.writes
        if not variable.per_turn and variable not in turn_writes and (variable.card != ir.NO_CARD or variable.compared)
    )
