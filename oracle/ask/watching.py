"""A question as monitors in a copy of the game, so that every back end answers it alike.

Ghost variables note who did what to whom in a turn. As the turn ends, `judge` tries each way of giving seats to the
racers of the question, and rings a bell if all that is given has come true.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import partial

from oracle.ask import clauses as said
from oracle.ask.clauses import Clause, Question, Unread, is_nameless
from oracle.ask.positions import borrowed_power, memory_of
from oracle.ask.sites import ME, NO, SEATED, Roles, all_of, any_of, for_each, number, read, truth, watch_for
from oracle.engine.tables import ACTIVE
from oracle.language import ir
from oracle.language.footprints import of_reaction
from oracle.language.ir import CARD, NUMBER, RACER, TRUTH, Op
from oracle.language.program import Program
from oracle.search.instruments import Instruments, Rewriter, Site

MEASURES = ("where", "next", "points")
# A measure at either end may have been cut off there.
VALUES = range(-13, 35)
RACE_NUMBER = "race number"

_FLAG = ir.Range(TRUTH, 0, 1)


class Oddity(IntFlag):
    """What sets a turn apart from those that a player has in mind."""

    NONE = 0
    PLAYER_IS_DOWN = 1
    ANOTHER_IS_DOWN = 2
    AT_START = 4
    AT_THE_END = 8


@dataclass(eq=False)
class Bell(ir.Monitor):
    """All that is given has come true. `value` is a measure, or else which racer of the question played."""

    holds: bool
    oddity: Oddity = Oddity.NONE
    value: int = 0


class Watch:
    def __init__(
        self, program: Program, probes: Sequence[ir.Reaction], question: Question, cards: Collection[int] | None = None
    ) -> None:
        """With `cards`, no other power is in the game."""
        kept = (each for each in program.reactions if cards is None or each.clause.rule.card in (ir.NO_CARD, *cards))
        self.plain, self.probes, self.question = program, probes, question
        self._kit = Instruments(replace(program, reactions=tuple(kept)))
        self.racers = question.racers
        self.cards = {name: program.card_named(name) for name in self.racers if not is_nameless(name)}
        self._space, self._active = program.variable_named("space"), program.variable_named(ACTIVE)
        self._tables: dict[Clause, ir.Variable] = {}
        self._events = [each for each in question.given if not each.is_a_state and not each.is_negated]
        self._seen = {each: self._flag() for each in self._events}
        self._sited: set[Clause] = set()
        self._is_whole = cards is None
        self._opening: list[ir.Statement] = []
        self._site = Site([0])
        # Whether what is asked came once all that is given had; and in one part of the turn with what its object did.
        self._is_prompt, self._is_linked, self._just_given, self._just_asked = (self._flag() for _ in range(4))
        self.prompt, self.linked, self.aimed = (self._counter() for _ in range(3))
        # Whether the subject's own power did what is asked: in any turn, and in one that the question is about.
        self._is_by_power, self.ever_by_power, self.by_power = self._flag(), self._counter(), self._counter()
        self._is_away = self._kit.ghost(_FLAG, self._kit.racers, per_turn=True)
        self.bells: list[Bell] = []

    def _flag(self) -> ir.Variable:
        return self._kit.ghost(_FLAG, per_turn=True)

    def _counter(self) -> ir.Monitor:
        return self._kit.added(ir.Monitor(None, only_counts=True))

    @property
    def tied(self) -> list[Clause]:
        """What is said to set the asked verb off, or what its object is said to do."""
        asked = self.question.asked
        return [
            each
            for each in self._events
            if asked and (each.link == "of" or (each.subject == asked.object and not each.link))
        ]

    # ---- Who is meant ----

    def _is(self, name: str | None, racer: ir.Expression) -> list[ir.Expression]:
        def has(card: int) -> ir.Expression:
            return truth(Op.EQUAL, ir.Operation(CARD, Op.CARD_OF, (racer,)), ir.Constant(CARD, card))

        if name is None or name in self.cards:
            return [has(self.cards[name])] if name else []
        # Where the question closes the field, "someone" is one of those that it lists.
        acting = {each for clause in self.question.clauses if clause.verb != said.PRESENT for each in clause.racers}
        others = (card for each, card in self.cards.items() if each in acting or not self.question.is_closed)
        return [truth(Op.NOT, has(card)) for card in others if card != ir.NO_CARD]

    def _at(self, place: int | str, space: ir.Expression) -> ir.Expression:
        if isinstance(place, int):
            return truth(Op.EQUAL, space, number(place))
        return truth(Op.NOT, truth(Op.EQUAL, ir.Marking(NUMBER, place, space), number(0)))

    def _state(self, clause: Clause, subject: ir.Expression, other: ir.Expression) -> ir.Expression:
        verb, program = clause.verb, self.plain
        if verb == said.SPACE and clause.place is not None:
            return self._at(clause.place, read(self._space, subject))
        if verb in (said.PRESENT, said.PLAYS):
            return ir.YES if verb == said.PRESENT else truth(Op.EQUAL, read(self._active), subject)
        if verb == said.HOLDS:
            card = ir.Constant(CARD, program.card_named(clause.object or ""))
            return truth(Op.EQUAL, read(borrowed_power(program), subject), card)
        if verb.kind == "term":
            if (term := program.terms.get(verb.name)) is None:
                raise Unread
            values = {RACER: other, NUMBER: number(clause.amounts[0] if clause.amounts else 0)}
            return ir.Apply(TRUTH, term, (subject, *(values[each] for each in term.parameters[1:])))
        value = read(variable_of(program, clause), subject)
        if value.type == TRUTH:
            return truth(Op.NOT, value) if verb == said.UPRIGHT else value
        return truth(Op.EQUAL, value, other) if value.type == RACER else _compared(value, clause)

    # ---- Noting what happens ----

    def _table(self, clause: Clause) -> ir.Variable:
        if clause not in self._tables:
            counts = ir.Range(NUMBER, 0, (clause.times or 0) + 1)
            self._tables[clause] = self._kit.ghost(counts, *[self._kit.racers] * len(clause.racers), per_turn=True)
        return self._tables[clause]

    def _noted(self, clause: Clause, *racers: ir.Expression) -> ir.Block:
        table = self._table(clause)
        more = ir.Operation(NUMBER, Op.ADD, (read(table, *racers), number(1))) if clause.times else number(1)
        block: ir.Block = (ir.Write(table, racers, more),)
        if clause in self._seen:
            block += (ir.Write(self._seen[clause], (), ir.YES),)
        if self.tied and (clause.is_asked or clause in self.tied):
            own, other = (self._just_asked, self._just_given)[:: 1 if clause.is_asked else -1]
            block += ir.Write(own, (), ir.YES), ir.If(read(other), (ir.Write(self._is_linked, (), ir.YES),))
        if not clause.is_asked or clause.is_a_state:
            return block
        seen = {each: read(flag) for each, flag in self._seen.items()}
        order: list[ir.Expression] = [seen[each] for each in seen if each.link == "after"]
        order += (truth(Op.NOT, seen[each]) for each in seen if each.link == "before")
        prompt = all_of([seen[each] for each in seen if each.link != "before"])
        block += (
            ir.If(
                truth(Op.EQUAL, racers[0], ME), (ir.Write(self._is_by_power, (), ir.YES), ir.Alarm(self.ever_by_power))
            ),
        )
        return (ir.If(all_of(order), (*block, ir.If(prompt, (ir.Write(self._is_prompt, (), ir.YES),)))),)

    def _record(self, clause: Clause, alarm: ir.Monitor | None, roles: Roles, site: Site) -> ir.Block:
        """With an `alarm`, that rings at once and nothing is noted."""
        numbers = (clause.target, roles.target), (clause.origin, roles.origin)
        wanted = (*numbers, (clause.object, roles.objects), (clause.amounts or None, roles.amount))
        if any(value is not None and role is None for value, role in wanted) or clause.amounts[1:]:
            raise Unread
        if clause.verb.kind == "power" and clause.times and clause.object:
            raise Unread
        if not roles.is_counted and not clause.object:
            return ()
        self._sited.add(clause)
        other = site.local(RACER)
        racers = [roles.subject] * bool(clause.subject) + [other] * bool(clause.object)
        tests = [*self._is(clause.subject, roles.subject), *self._is(clause.object, other)]
        tests += (truth(Op.EQUAL, role, number(value)) for value, role in numbers if role and value is not None)
        tests += [_compared(roles.amount, clause)] if clause.amounts and roles.amount else []
        space = roles.target if roles.target and roles.ends_on_a_space else read(self._space, racers[0])
        tests += [self._at(clause.place, space)] if clause.place is not None else []
        if alarm and clause.subject and clause.object:
            is_one = truth(Op.EQUAL, roles.subject, other)
            tests.append(is_one if clause.subject == clause.object else truth(Op.NOT, is_one))
        block: ir.Block = (ir.If(all_of(tests), (ir.Alarm(alarm),) if alarm else self._noted(clause, *racers)),)
        if not (clause.object and roles.objects):
            return block
        if clause.verb.kind == "power" and not alarm:
            is_meant = all_of(
                [*self._is(clause.subject, roles.subject), truth(Op.NOT, truth(Op.EQUAL, other, roles.subject))]
            )
            block += (ir.If(is_meant, (ir.Alarm(self.aimed),)),)
        return (for_each(self._kit, other, roles.objects, block),)

    def _note(self, clause: Clause) -> None:
        if clause.verb.kind == "power" or clause.verb == said.USES_ITS_POWER:
            # A power that holds `while` something is so has no moment at which it is used.
            lasting = {each.clause.rule.name for each in self.plain.reactions if each.clause.is_lasting}
            if lasting & {clause.subject, *clause.verb.name.split("\n")}:
                raise Unread
        if not clause.is_a_state:
            self._table(clause)
            watch_for(self._kit, clause.verb, self.probes, partial(self._record, clause, None))
            if self._is_whole and clause not in self._sited:
                raise Unread
            return
        subject, other = self._site.local(RACER), self._site.local(RACER)
        racers = [subject, other][: len(clause.racers)]
        block: ir.Block = (ir.If(self._state(clause, subject, other), self._noted(clause, *racers)),)
        for racer in reversed(racers):
            block = (for_each(self._kit, racer, SEATED, block),)
        self._opening += block

    def _came_true(self, clause: Clause, seats: dict[str, ir.Local]) -> ir.Expression:
        racers = [seats[name] for name in clause.racers]
        count = read(self._table(clause), *racers)
        found = truth(Op.LESS, number((clause.times or 1) - 1), count)
        if clause.is_asked and clause.is_a_state:
            # To say that it can be so is to say that a turn can make it so.
            anew = [truth(Op.NOT, found)] * (self.question.ask == "can")
            return all_of([self._state(clause, racers[0], racers[-1]), *anew])
        return truth(Op.NOT, found) if clause.is_negated else found

    # ---- Judging a turn ----

    def _judge(self, ring: ir.Action, extra: Sequence[ir.Type] = ()) -> ir.Action:
        """It calls `ring` with whether what is asked holds, the racers, and its own parameters."""
        question, site = self.question, Site([0])
        passed = [site.local(type) for type in extra]
        seats = {name: site.local(RACER) for name in self.racers}
        given = [self._came_true(each, seats) for each in question.given]
        given += (truth(Op.NOT, read(self._is_away, seat)) for seat in seats.values())
        if question.race is not None:
            given.append(truth(Op.EQUAL, read(race_number(self.plain)), number(question.race)))
        asked = [self._came_true(each, seats) for each in question.clauses if each.is_asked]
        holds = any_of(asked) if asked else ir.YES
        if any(each.link == "of" for each in self.tied):
            holds = truth(Op.AND, holds, read(self._is_linked))
        marks = (
            ir.If(read(flag), (ir.Alarm(bell),))
            for flag, bell in (
                (self._is_prompt, self.prompt),
                (self._is_linked, self.linked),
                (self._is_by_power, self.by_power),
            )
        )
        call = ir.Call(ring, (holds, *seats.values(), *passed))
        block: ir.Block = (ir.If(all_of(given), (call, ir.If(holds, tuple(marks)))),)
        for at, (name, seat) in reversed(list(enumerate(seats.items()))):
            earlier = (each for each in list(seats)[:at] if not self._may_be_one(each, name))
            apart = (truth(Op.NOT, truth(Op.EQUAL, seat, seats[each])) for each in earlier)
            block = (for_each(self._kit, seat, SEATED, (ir.If(all_of([*self._is(name, seat), *apart]), block),)),)
        return ir.Action("judge", tuple(("", type) for type in extra), block, site.locals[0])

    def _may_be_one(self, one: str, other: str) -> bool:
        return self.question.is_closed and is_nameless(one) != is_nameless(other)

    def _note_all(self) -> None:
        space = read(self._space, racer := self._site.local(RACER))
        is_away = any_of([truth(Op.LESS, space, number(0)), truth(Op.EQUAL, space, number(self._space.range.high))])
        self._opening.append(for_each(self._kit, racer, SEATED, (ir.Write(self._is_away, (racer,), is_away),)))
        for clause in dict.fromkeys(self.question.clauses):
            self._note(clause)
        if self.tied:
            self._kit.phases["turn"] = self._in_parts(self._kit.phases["turn"])

    def _in_parts(self, turn: ir.Action) -> ir.Action:
        """Each statement of the turn's own action is a part of it, however deep it stands."""
        if len(turn.body) == 1 and isinstance(call := turn.body[0], ir.Call):
            return replace(turn, body=(replace(call, action=self._in_parts(call.action)),))
        anew = ir.Write(self._just_given, (), NO), ir.Write(self._just_asked, (), NO)
        return Rewriter(lambda statement, site: (*anew, statement), lambda action: False).action(turn)

    def _parameters(self, *more: ir.Type) -> tuple[tuple[str, ir.Type], ...]:
        return tuple(("", type) for type in (TRUTH, *[RACER] * len(self.racers), *more))

    def for_a_solver(self) -> tuple[Program, ir.Action, Bell]:
        """The judge is to be run on what a turn leaves. The bell rings if what is asked holds too."""
        self._note_all()
        self._kit.around("turn", tuple(self._opening), locals=self._site.locals[0])
        bell, parameters = self._kit.added(Bell(None, True)), self._parameters()
        ring = ir.Action("ring", parameters, (ir.If(ir.Local(TRUTH, 0), (ir.Alarm(bell),)),), len(parameters))
        judge = self._judge(ring)
        return self._program(), judge, bell

    def at_each_site(self) -> tuple[Program, Bell]:
        """The bell rings wherever the asked verb comes true of its racers, whatever else the question says."""
        asked, bell = self.question.asked, self._kit.added(Bell(None, True))
        assert asked is not None
        watch_for(self._kit, asked.verb, self.probes, partial(self._record, asked, bell))
        return self._program(), bell

    def for_play(self) -> Program:
        self._note_all()
        kit = self._kit
        oddity = kit.ghost(ir.Range(NUMBER, 0, 15), per_turn=True)
        player = kit.ghost(replace(kit.racers, low=ir.NOBODY), per_turn=True)
        earlier = kit.ghost(ir.Range(NUMBER, -1, 9999), kit.racers, per_turn=True)
        racer = self._site.local(RACER)
        noted = ir.Write(oddity, (), self._oddity(racer)), ir.Write(player, (), read(self._active))
        measured = for_each(kit, racer, SEATED, (ir.Write(earlier, (racer,), self._measure(racer)),))
        judge = self._judge(self._ring(oddity, player, earlier), [TRUTH])
        ending, going_on = ir.Call(judge, (ir.YES,)), ir.Call(judge, (NO,))
        kit.rewrite_everywhere(lambda each, site: (ending, each) if isinstance(each, ir.EndRace) else (each,))
        kit.around("turn", (*self._opening, *noted, measured), (going_on,), self._site.locals[0])
        if self.question.ask not in MEASURES:
            kit.around("start", (ir.Write(oddity, (), number(Oddity.AT_START)),), (going_on,))
        return self._program()

    def makers(self, program: Program, clause: Clause) -> set[int]:
        """The cards whose own clauses can make it true, in the program that was built."""
        table = self._table(clause)
        return {each.clause.rule.card for each in program.reactions if table in of_reaction(each, program).writes}

    def _program(self) -> Program:
        program = self._kit.program()
        return replace(program, policies=replace(program.policies, skip_repeats=self.plain.policies.skip_repeats))

    def _measure(self, racer: ir.Expression) -> ir.Expression:
        if self.question.ask == "points":
            return ir.Apply(NUMBER, self.plain.terms["score of (racer)"], (racer,))
        return read(self._space, racer)

    def _someone(self, racer: ir.Local, test: ir.Expression) -> ir.Expression:
        count = ir.Operation(NUMBER, Op.COUNT, (ir.Fold(ir.RACERS, "filter", racer.slot, SEATED, test),))
        return truth(Op.LESS, number(0), count)

    def _oddity(self, racer: ir.Local) -> ir.Expression:
        tripped, plays = self.plain.variable_if_any("tripped"), truth(Op.EQUAL, racer, read(self._active))
        down = read(tripped, racer) if tripped else NO
        tests = {
            Oddity.PLAYER_IS_DOWN: truth(Op.AND, down, plays),
            Oddity.ANOTHER_IS_DOWN: truth(Op.AND, down, truth(Op.NOT, plays)),
            Oddity.AT_START: truth(Op.LESS, read(self._space, racer), number(1)),
        }
        return _sum([_either(self._someone(racer, test), each, 0) for each, test in tests.items()])

    def _ring(self, oddity: ir.Variable, player: ir.Variable, earlier: ir.Variable) -> ir.Action:
        question, parameters = self.question, self._parameters(TRUTH)
        holds, *seats, is_over = (ir.Local(type, slot) for slot, (_, type) in enumerate(parameters))
        site = Site([len(parameters)])
        racer, odd, value = site.local(RACER), site.local(NUMBER), site.local(NUMBER)
        is_home = self._someone(racer, truth(Op.EQUAL, read(self._space, racer), number(self._space.range.high)))
        oddities = _sum([read(oddity), _either(truth(Op.OR, is_over, is_home), Oddity.AT_THE_END, 0)])
        whose = read(self._active if question.ask == "next" else player)
        measure: ir.Expression = _either(truth(Op.EQUAL, whose, ir.Constant(RACER, ir.NOBODY)), -2, -1)
        for at, seat in enumerate(seats):
            measure = ir.Operation(NUMBER, Op.IF, (truth(Op.EQUAL, whose, seat), number(at), measure))
        values = range(-2, len(seats))
        if question.about:
            about, values = seats[self.racers.index(question.about)], VALUES
            measure = ir.Operation(NUMBER, Op.SUBTRACT, (self._measure(about), read(earlier, about)))

        def bells(is_so: bool) -> ir.Block:
            # A measure has many values, so its turns are only sorted into plain ones, those that end, and the rest.
            kinds = [0, Oddity.AT_THE_END, 15] if question.about else range(16)
            rule = self.plain.policies.order_rule

            def of_oddity(kind: int) -> ir.Block:
                made = [Bell(rule, is_so, Oddity(kind), each) for each in values]
                self.bells += map(self._kit.added, made)
                return _switch(value, values, [(ir.Alarm(each),) for each in made])

            plain, *others = map(of_oddity, kinds)
            if question.about:
                return (
                    ir.If(
                        truth(Op.EQUAL, odd, number(0)),
                        plain,
                        (ir.If(truth(Op.EQUAL, odd, number(kinds[1])), *others),),
                    ),
                )
            return _switch(odd, range(16), [plain, *others])

        body = (
            ir.Assign(odd.slot, oddities, declares=True),
            ir.Assign(value.slot, measure, declares=True),
            ir.If(holds, bells(True), bells(False) if question.asked else ()),
        )
        return ir.Action("ring", parameters, body, site.locals[0])


def _switch(value: ir.Expression, values: range, blocks: Sequence[ir.Block]) -> ir.Block:
    """A value beyond either end goes with that end."""
    if (half := len(values) // 2) == 0:
        return blocks[0]
    lower, upper = _switch(value, values[:half], blocks[:half]), _switch(value, values[half:], blocks[half:])
    return (ir.If(truth(Op.LESS, value, number(values[half])), lower, upper),)


def _either(test: ir.Expression, then: int, otherwise: int) -> ir.Expression:
    return ir.Operation(NUMBER, Op.IF, (test, number(int(then)), number(otherwise)))


def _sum(terms: Sequence[ir.Expression]) -> ir.Expression:
    return terms[0] if len(terms) == 1 else ir.Operation(NUMBER, Op.ADD, (terms[0], _sum(terms[1:])))


def _compared(value: ir.Expression, clause: Clause) -> ir.Expression:
    amount = number(clause.amounts[0])
    operands = (amount, value) if clause.comparison == "more" else (value, amount)
    return truth(Op.EQUAL if clause.comparison == "exactly" else Op.LESS, *operands)


def race_number(program: Program) -> ir.Variable:
    if (variable := program.variable_if_any(RACE_NUMBER)) is None:
        raise Unread
    return variable


def variable_of(program: Program, clause: Clause) -> ir.Variable:
    """That of which a state speaks."""
    if clause.verb.kind == "variable":
        return memory_of(program, clause)[1]
    if (found := program.variable_if_any("tripped" if clause.verb == said.UPRIGHT else clause.verb.name)) is None:
        raise Unread
    return found
