"""Proves, for any line-up, that a reaction cannot go on firing.

In an endless chain the state comes round again. A reaction cannot fire in that round if it spends a use, if it
always takes a step that nothing takes back, if its event comes only after such a step, or if nothing in the round
can set it off. Such a step moves a memory one way, names a winner, or ends the race. A `when` that changes nothing
and sets nothing off may go on firing, but no loop needs it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from oracle.language import ir
from oracle.language.footprints import Web, of_routine
from oracle.language.walking import nodes
from oracle.proofs.survey import Source, Survey
from oracle.symbolic import terms as t
from oracle.symbolic.exact import alike_states
from oracle.symbolic.scene import single
from oracle.symbolic.summary import Change, Handover, Record, Signal
from oracle.symbolic.terms import Value

_MOST_CELLS = 1000


@dataclass(frozen=True)
class _Step:
    """A change to a cell in one direction: anywhere, or across the boundary just above `past`."""

    variable: ir.Variable
    upwards: bool
    past: int | None = None

    def is_taken(self, survey: Survey, change: Change, backwards: bool = False) -> Value:
        if change.variable is not self.variable:
            return 0
        moves = []
        for cell in survey.scene.cells(self.variable):
            old, new = (single(state.at(self.variable, *cell)) for state in (change.before, change.after))
            low, high = (old, new) if self.upwards != backwards else (new, old)
            crosses = 1 if self.past is None else t.within(self.past, low, t.subtract(high, 1))
            moves.append(t.both(t.less(low, high), crosses))
        return t.both(change.guard, t.any_of(moves))


def recurring(survey: Survey, examined: Collection[ir.Reaction], others: bool) -> Web:
    """The reactions that might fire for ever.

    The solver is asked about the `examined` ones. While one is left, or with `others`, it is also asked about those
    that may end the race and move nobody, since each that goes saves a great many line-ups.
    """
    web = Web(survey.program, (each for each in survey.web.reactions if not each.clause.counters)).recurring()
    web = _without_bounded(survey, web, examined)
    if others or any(each in examined for each in web.reactions):
        still = [each for each in web.reactions if web.footprint(each).ends_race and not _moves_racers(web, each)]
        fewer = _without_bounded(survey, web, [each for each in still if each not in examined], by_steps_alone=True)
        web = _without_bounded(survey, fewer, examined) if fewer is not web else web
    return web


def _moves_racers(web: Web, reaction: ir.Reaction) -> bool:
    return any(of_routine(action).groups for action in web.footprint(reaction).calls)


@cache
def _own_writes(source: ir.Action | ir.Reaction) -> set[ir.Variable]:
    return {node.variable for node in nodes(source.body) if isinstance(node, ir.Write)}


def _writers(survey: Survey, web: Web, variable: ir.Variable) -> Iterator[Source | None]:
    """Every reaction writes a game's own variable through the same few actions, so those are taken by themselves."""
    reactions = [each for each in web.reactions if variable in web.footprint(each).writes]
    if variable.card == ir.NO_CARD:
        actions = {
            action for each in reactions for action in web.footprint(each).calls if variable in _own_writes(action)
        }
        yield from map(survey.of_action, sorted(actions, key=lambda action: action.name))
        reactions = [each for each in reactions if variable in _own_writes(each)]
    yield from (source for each in reactions for source in survey.of_reaction(each).with_callees())


def _without_bounded(survey: Survey, web: Web, examined: Collection[ir.Reaction], by_steps_alone: bool = False) -> Web:
    while bounded := set(_bounded(survey, web, examined, by_steps_alone)):
        web = Web(survey.program, (each for each in web.reactions if each not in bounded)).recurring()
        if by_steps_alone:
            break
    return web


def _bounded(
    survey: Survey, web: Web, examined: Collection[ir.Reaction], by_steps_alone: bool
) -> Iterator[ir.Reaction]:
    @cache
    def is_for_good(step: _Step) -> bool:
        sources = dict.fromkeys(_writers(survey, web, step.variable))
        records = (record for source in sources if source for record in source.records)
        undone = (step.is_taken(survey, each, backwards=True) for each in records if isinstance(each, Change))
        return None not in sources and not survey.prover.possible(t.any_of(undone))

    def is_raised_once(reaction: ir.Reaction) -> bool:
        """Whether each action that raises its event takes such a step first."""
        channel = (reaction.event, reaction.mode)
        callers = [each for each in web.reactions if channel in web.footprint(each).raises]
        actions = {each for caller in callers for each in web.footprint(caller).calls if _raises(each, reaction.event)}
        if any(_raises(each, reaction.event) for each in callers) or reaction.event is web.program.policies.happening:
            return False
        sources = map(survey.of_action, sorted(actions, key=lambda action: action.name))
        return all(
            each and _always_takes(survey, each, filter(is_for_good, _steps(each)), each.signals(reaction))
            for each in sources
        )

    for reaction in (each for each in web.reactions if each in examined):
        source = survey.of_reaction(reaction)
        if _always_takes(survey, source, filter(is_for_good, _steps(source)), source.records):
            yield reaction
        elif not by_steps_alone:
            causes = (cause for cause in survey.causes(reaction) if cause in web.reactions)
            if is_raised_once(reaction) or not any(survey.can_start(cause, reaction) for cause in causes):
                yield reaction


def _raises(source: ir.Action | ir.Reaction, event: ir.Event) -> bool:
    return any(isinstance(node, ir.Raise) and node.event is event for node in nodes(source.body))


def _steps(source: Source) -> Iterator[_Step]:
    """In the variables that it writes. The game's own numbers go both ways, but their ends may be for good."""
    for variable in dict.fromkeys(each.variable for each in source.records if isinstance(each, Change)):
        bounds, is_own = variable.range, variable.card != ir.NO_CARD
        if bounds.type != ir.RACERS and variable.size <= _MOST_CELLS and (is_own or variable.compared):
            for past in [None] if is_own else sorted({bounds.low, bounds.high - 1}):
                yield from (_Step(variable, upwards, past) for upwards in (True, False))


def _always_takes(survey: Survey, source: Source, steps: Iterable[_Step], before: Sequence[Record]) -> bool:
    """Before any of these signals is sent, and if it is a reaction, before it is over."""
    progress: Value = 0
    only_listens = isinstance(source.origin, ir.Reaction) and source.origin.mode == "when"
    matters = source.begun if not only_listens else t.any_of(map(_alters, source.records))
    lapses, steps, watched = [], list(steps), set(map(id, before))
    for record in source.records:
        if isinstance(record, Change):
            progress = t.any_of((progress, *(step.is_taken(survey, record) for step in steps)))
        elif isinstance(record, Signal | Handover) and id(record) in watched:
            # A chain may never come back from here, so progress made later would not count.
            lapses.append(t.both(record.guard, t.negate(progress)))
    idle = t.both(matters, t.negate(t.either(progress, source.ends_race)))
    return not survey.prover.possible(t.any_of([*lapses, idle]))


def _alters(record: Record) -> Value:
    if not isinstance(record, Change):
        return 0
    if record.variable.size > _MOST_CELLS:
        return record.guard
    return t.both(
        record.guard, t.negate(alike_states(record.before, record.after, lambda each: each is record.variable))
    )
