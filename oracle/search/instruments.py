"""Builds a copy of a game with monitors in it. They ask for no die and no choice, so it plays as the game does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from oracle.language import ir
from oracle.language.program import Program

AnyMonitor = TypeVar("AnyMonitor", bound=ir.Monitor)


@dataclass
class Site:
    """Where a statement stands in its clause or action."""

    locals: list[int]
    # All that would run after it there.
    rest: ir.Block = ()

    def local(self, type: ir.Type) -> ir.Local:
        self.locals[0] += 1
        return ir.Local(type, self.locals[0] - 1)


# Gives what is to stand in a statement's place. The blocks inside it have been visited already.
Visit = Callable[[ir.Statement, Site], ir.Block]


class Rewriter:
    def __init__(self, visit: Visit, enters: Callable[[ir.Action], bool] = lambda action: True) -> None:
        self._visit, self._enters = visit, enters
        self._actions: dict[ir.Action, ir.Action] = {}

    def reaction(self, reaction: ir.Reaction) -> ir.Reaction:
        body = self._block(reaction.body, Site(locals := [reaction.locals]))
        return replace(reaction, body=body, locals=locals[0])

    def action(self, action: ir.Action) -> ir.Action:
        """With its edges. It is copied only if something in it changes."""
        if action not in self._actions:
            body = self._block(action.watched or action.body, Site(locals := [action.locals]))
            changed = replace(action, body=body, locals=locals[0], watched=None)
            self._actions[action] = action if body == action.body else changed
        return self._actions[action]

    def _block(self, block: ir.Block, site: Site) -> ir.Block:
        sites = (Site(site.locals, (*block[at + 1 :], *site.rest)) for at in range(len(block)))
        return tuple(
            new for old, at in zip(block, sites, strict=True) for new in self._visit(self._within(old, at), at)
        )

    def _within(self, statement: ir.Statement, site: Site) -> ir.Statement:
        match statement:
            case ir.Call() if self._enters(statement.action):
                return replace(statement, action=self.action(statement.action))
            case ir.If() | ir.May():
                then, otherwise = self._block(statement.then, site), self._block(statement.otherwise, site)
                return replace(statement, then=then, otherwise=otherwise)
            case ir.ForEach() | ir.Together() | ir.Attempt():
                return replace(statement, body=self._block(statement.body, site))
        return statement


class Instruments:
    def __init__(self, program: Program) -> None:
        self.plain, policies = program, program.policies
        self._monitors: list[ir.Monitor] = []
        self._ghosts = [variable for promise in program.promises for variable in promise.variables]
        self._public = {action.name for action in program.actions.values()}
        # They go first, to see an event before its owner's own powers have answered it.
        self.watchers: list[ir.Reaction] = []
        # By the reaction of the plain game.
        self.reactions = {each: each for each in program.reactions}
        self.phases = {"start": policies.start, "resume": policies.resume, "turn": policies.turn}
        self.rewrite_everywhere(lambda statement, site: (statement,))

    def added(self, monitor: AnyMonitor) -> AnyMonitor:
        self._monitors.append(monitor)
        return monitor

    def ghost(self, bounds: ir.Range, *indices: ir.Range, per_turn: bool, name: str = "") -> ir.Variable:
        self._ghosts.append(ir.Variable(name, bounds, indices, bounds.low, per_turn, compared=False, is_ghost=True))
        return self._ghosts[-1]

    @property
    def racers(self) -> ir.Range:
        return ir.Range(ir.RACER, 0, self.plain.seats[-1] - 1)

    def rewrite(self, rule: ir.Rule, visit: Visit, *, through_the_games_actions: bool = False) -> None:
        """Its clauses and its own actions. The game's actions, if they are entered, are copied for it alone."""
        rewriter = Rewriter(visit, lambda action: through_the_games_actions or action.name not in self._public)
        self.reactions |= {
            old: rewriter.reaction(new) for old, new in self.reactions.items() if old.clause.rule is rule
        }

    def after_beginning(self, reaction: ir.Reaction, added: ir.Statement) -> None:
        def visit(statement: ir.Statement, site: Site) -> ir.Block:
            return (statement, added) if isinstance(statement, ir.Begin) else (statement,)

        self.reactions[reaction] = Rewriter(visit, lambda action: False).reaction(self.reactions[reaction])

    def rewrite_everywhere(self, visit: Visit) -> None:
        rewriter = Rewriter(visit)
        self.reactions = {old: rewriter.reaction(new) for old, new in self.reactions.items()}
        self.phases = {name: rewriter.action(action) for name, action in self.phases.items()}

    def around(self, phase: str, before: ir.Block = (), after: ir.Block = (), locals: int = 0) -> None:
        """What comes `after` does not run once the race is over."""
        action = self.phases[phase]
        self.phases[phase] = ir.Action(action.name, (), (*before, ir.Call(action, ()), *after), locals)

    def watcher(
        self, like: ir.Reaction, body: ir.Block, event: ir.Event | None = None, *, outlasting: bool = False
    ) -> None:
        """A `when` with another reaction's owner and conditions."""
        clause = ir.Clause(like.clause.rule, like.clause.place, like.clause.heading, True, outlasting, watching=True)
        self.watchers.append(replace(like, clause=clause, mode="when", event=event or like.event, body=body))

    def program(self) -> Program:
        offset = sum(variable.size for variable in self.plain.variables)
        for variable in self._ghosts:
            variable.offset, offset = offset, offset + variable.size
        start, resume, turn = (self.phases[name] for name in ("start", "resume", "turn"))
        # Where no rule ends a chain, the loop rule still shows where it comes round.
        skips = self.plain.policies.skip_repeats or not self.plain.policies.cap_rule
        return replace(
            self.plain,
            variables=(*self.plain.variables, *self._ghosts),
            reactions=(*self.watchers, *self.reactions.values()),
            policies=replace(self.plain.policies, start=start, resume=resume, turn=turn, skip_repeats=skips),
            monitors=tuple(self._monitors),
        )
