"""The game with watchers added: reactions that change nothing, and begin when something of interest occurs.

So "can it happen?" is one question for the solver, the interpreter and the compiled engine alike: can this
clause begin? Watchers ask for no dice and no choices, so a witness plays the same without them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.kernel import ME, SEATED, conjunction, operation
from oracle.language.program import Program, Track
from oracle.verify import terms as t
from oracle.verify.exact import Exact
from oracle.language.footprints import Web, of_code
from oracle.verify.selections import EmptyPicks
from oracle.verify.subject import Subject
from oracle.verify.terms import Value

_IS_MINE = operation(ir.TRUTH, ir.Op.EQUAL, ir.Local(ir.RACER, 0), ME)


@dataclass(eq=False)
class Watch:
    rule: ir.Rule
    about: ir.Edge | ir.Promise
    alarm: ir.Clause
    reactions: tuple[ir.Reaction, ...]
    # If there are any, one of these has to begin in the same turn too.
    along_with: frozenset[ir.Clause] = frozenset()

    def rings(self, outcome: Outcome | None) -> bool:
        begun = {firing.reaction.clause for firing in outcome.trace.firings} if outcome else set()
        return self.alarm in begun and (not self.along_with or bool(self.along_with & begun))

    def claim(self, run: Exact) -> Value:
        company = t.any_of(run.begins(each) for each in sorted(self.along_with, key=lambda each: each.place.line))
        return t.all_of((t.negate(run.too_deep), run.begins(self.alarm), company if self.along_with else 1))


class Watched:
    def __init__(self, subject: Subject, *, of_the_game: bool = False) -> None:
        """It watches the cards under examination, or else the game's own claims about whole races."""
        self.subject, plain = subject, subject.program
        self._actions: dict[ir.Action, ir.Action] = {}
        self._powers = {each: replace(each, body=self._with_edges(each.body)) for each in plain.reactions}
        rules = subject.new or (*subject.cards, *plain.rules)
        if of_the_game:
            own = (each for each in plain.promises if plain.has_a_table and each.rule in subject.cards)
            self.promises = list(map(_promise_watch, (*plain.race_promises, *own)))
            self.edges = [
                _edge_watch(edge) for edge in plain.edges if plain.has_a_table and not (edge.missed or edge.shaped_by)
            ]
        else:
            own = (each for each in plain.promises if each.rule in rules and each not in plain.race_promises)
            self.promises = [_promise_watch(_to_the_last(plain, each)) for each in own]
            self.edges = [watch for rule in subject.examined for watch in self._edge_watches(rule)]
        self.program = self._with_watches([*self.promises, *self.edges])

    @cached_property
    def counting(self) -> Program | None:
        """The compiled engine counts only the loop rule's cuts, so here each alarm sets itself off and is cut."""
        watches = list(map(_echoing, (*self.promises, *self.edges)))
        return self._with_watches(watches) if self.program.policies.skip_repeats else None

    def _with_watches(self, watches: list[Watch]) -> Program:
        plain = self.subject.program
        promises = [watch.about for watch in watches if isinstance(watch.about, ir.Promise)]
        variables = (*plain.variables, *(variable for each in plain.promises for variable in each.variables))
        offset = 0
        for variable in variables:
            variable.offset, offset = offset, offset + variable.size
        phases = plain.policies.start, plain.policies.resume, plain.policies.turn
        start, resume, turn = map(self._action, phases)
        collections = tuple(_collection(plain, each, debt) for each in promises for debt in each.debts)
        turn = ir.Action(turn.name, (), (ir.Call(turn, ()), *collections), locals=1)
        # Watchers go first, to see an event before its owner's own powers have answered it.
        reactions = (*(each for watch in watches for each in watch.reactions), *self._powers.values())
        policies = replace(plain.policies, start=start, resume=resume, turn=turn)
        return replace(plain, variables=variables, reactions=reactions, policies=policies)

    def web(self, watches: list[Watch], cards: tuple[int, ...] | None = None, track: Track | None = None) -> Web:
        plain = self.subject.web_of(cards, track) if cards is not None and track else self.subject.web
        watchers = (each for watch in watches for each in watch.reactions)
        return Web(self.program, (*watchers, *(self._powers[each] for each in plain.reactions)))

    def _action(self, action: ir.Action) -> ir.Action:
        if action not in self._actions:
            self._actions[action] = replace(action, body=self._with_edges(action.watched or action.body), watched=None)
        return self._actions[action]

    def _with_edges(self, block: ir.Block) -> ir.Block:
        def restored(statement: ir.Statement) -> ir.Statement:
            match statement:
                case ir.Call():
                    return replace(statement, action=self._action(statement.action))
                case ir.If() | ir.May():
                    then, otherwise = self._with_edges(statement.then), self._with_edges(statement.otherwise)
                    return replace(statement, then=then, otherwise=otherwise)
                case ir.ForEach() | ir.Together() | ir.Attempt():
                    return replace(statement, body=self._with_edges(statement.body))
            return statement

        return tuple(map(restored, block))

    def _edge_watches(self, card: ir.Rule) -> Iterator[Watch]:
        own = self.subject.reactions_of(card)
        raised = {event for each in own for event, _ in of_code(self._powers[each].body).raises}
        for edge in (*self.subject.program.edges, *self._empty_picks(card, raised)):
            alarm = ir.Clause(card, card.place, edge.text, quiet=True, outlasting=not edge.missed, watching=True)
            missing = [each for each in own if (each.event, each.mode) == (edge.missed, "when")]
            shapers = frozenset(each.clause for each in own if each.event is edge.shaped_by)
            if card.card == ir.NO_CARD:
                # Nobody is the culprit of a house rule's doings, nor of the board's, which meets only settled cases.
                if not edge.settled and edge.event in raised:
                    watcher = ir.Reaction(alarm, "when", edge.event, (), _IS_MINE, (ir.Begin(),), 1)
                    yield Watch(card, edge, alarm, (watcher,), frozenset(each.clause for each in own))
            elif missing:
                shadows = (replace(each, clause=alarm, event=edge.event, body=(ir.Begin(),)) for each in missing)
                yield Watch(card, edge, alarm, tuple(shadows))
            elif shapers or (not edge.missed and not edge.shaped_by and edge.event in raised):
                guard = ir.YES if shapers else _IS_MINE
                yield Watch(
                    card, edge, alarm, (ir.Reaction(alarm, "when", edge.event, (), guard, (ir.Begin(),), 1),), shapers
                )

    def _empty_picks(self, card: ir.Rule, raised: set[ir.Event]) -> Iterator[ir.Edge]:
        event = ir.Event("an empty pick", (("culprit", ir.RACER),))
        for reaction in self.subject.reactions_of(card):
            self._powers[reaction] = EmptyPicks(self._powers[reaction], event).reaction
            if (event, "when") in of_code(self._powers[reaction].body).raises:
                raised.add(event)
        own_edges = (each for each in self.subject.program.edges if each.event in raised and not each.settled)
        text = "can go by the space or the points of a racer when there is no such racer"
        yield ir.Edge(card, next((each.kind for each in own_edges), "zero-move"), text, False, event, None, None)


def _edge_watch(edge: ir.Edge) -> Watch:
    alarm = ir.Clause(ir.Rule("edge", edge.rule.place), edge.rule.place, edge.text, quiet=True, watching=True)
    return Watch(edge.rule, edge, alarm, (ir.Reaction(alarm, "when", edge.event, (), ir.YES, (ir.Begin(),), 1),))


def _to_the_last(program: Program, promise: ir.Promise) -> ir.Promise:
    """A racer has no power by the time that it is said to finish or be eliminated, but its promise still sees that."""
    if promise.rule.card == ir.NO_CARD:
        return promise
    truth, space = partial(operation, ir.TRUTH), program.variable_named("space")
    at, start, finish = ir.Read(ir.NUMBER, space, (ME,)), *(ir.Constant(ir.NUMBER, n) for n in (0, space.range.high))
    has_left = truth(ir.Op.OR, truth(ir.Op.LESS, at, start), truth(ir.Op.EQUAL, at, finish))
    clauses = {each.clause: replace(each.clause, outlasting=True) for each in promise.reactions}

    def widened(reaction: ir.Reaction) -> ir.Reaction:
        if reaction.clause.outlasting:
            return reaction
        sees: ir.Expression = ir.Apply(ir.TRUTH, program.policies.awake, (ME,))
        for slot in (slot for slot, (_, type) in enumerate(reaction.event.fields) if type == ir.RACER):
            sees = truth(ir.Op.OR, sees, conjunction((has_left, truth(ir.Op.EQUAL, ir.Local(ir.RACER, slot), ME))))
        return replace(reaction, clause=clauses[reaction.clause], guard=conjunction((sees, reaction.guard)))

    return replace(promise, reactions=tuple(map(widened, promise.reactions)))


def _promise_watch(promise: ir.Promise) -> Watch:
    alarm = ir.Clause(ir.Rule("promise", promise.place), promise.place, promise.text, quiet=True, watching=True)
    ringer = ir.Reaction(alarm, "when", promise.broken, (), ir.YES, (ir.Begin(),), 0)
    return Watch(promise.rule, promise, alarm, (*promise.reactions, ringer))


def _echoing(watch: Watch) -> Watch:
    event = ir.Event("an echo", ())
    echo = ir.Moment((ir.Raise(event, ()),))
    ringing = (
        replace(each, body=(*each.body, echo)) if each.clause is watch.alarm else each for each in watch.reactions
    )
    return replace(watch, reactions=(*ringing, ir.Reaction(watch.alarm, "when", event, (), ir.YES, (ir.Begin(),), 0)))


def _collection(program: Program, promise: ir.Promise, debt: ir.Variable) -> ir.Statement:
    """A racer that has no power by the end of the turn owes nothing, and nor does anybody once the race is over."""
    broken = (ir.Moment((ir.Raise(promise.broken, ()),)),)
    if not debt.indices:
        return ir.If(ir.Read(ir.TRUTH, debt, ()), broken)
    racer = ir.Local(ir.RACER, 0)
    owes = conjunction((ir.Read(ir.TRUTH, debt, (racer,)), ir.Apply(ir.TRUTH, program.policies.awake, (racer,))))
    debtors = ir.Fold(ir.RACERS, "filter", racer.slot, SEATED, owes)
    count = operation(ir.NUMBER, ir.Op.COUNT, debtors)
    return ir.If(operation(ir.TRUTH, ir.Op.LESS, ir.Constant(ir.NUMBER, 0), count), broken)


@lru_cache(maxsize=1)
def watched(subject: Subject) -> Watched:
    return Watched(subject)
