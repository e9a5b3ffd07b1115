"""Who reacts to an event, in which order and under which conditions, as terms."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from oracle.language import ir
from oracle.symbolic import terms as t
from oracle.symbolic.evaluation import Locals, View, in_order, seats_between
from oracle.symbolic.execution import Activation, Execution, Frame, Raised, clamped, first_racer
from oracle.symbolic.scene import Symbolic, same, single
from oracle.symbolic.terms import Value


class Dispatch(Execution):
    def holds(self, owner: Value, card: int) -> Value:
        if card == ir.NO_CARD:
            return 1
        view = View(self.state, ir.NOBODY)
        return t.any_of(t.equal(view.policy(power, owner), card) for power in self.policies.powers)

    def is_able(self, reaction: ir.Reaction, owner: Value) -> Value:
        clause = reaction.clause
        unspent: Value = 1
        if clause.uses:
            used = single(self.state.read(clause.uses, (owner,) * len(clause.uses.indices)))
            unspent = t.less(used, clause.uses.range.high)
        if clause.rule.card == ir.NO_CARD or clause.outlasting:
            return unspent
        return t.both(unspent, View(self.state, ir.NOBODY).policy(self.policies.awake, owner))

    def test(self, reaction: ir.Reaction, owner: Value, fields: Sequence[Symbolic]) -> tuple[Value, Locals]:
        """Whether the reaction's conditions hold now, and its locals."""
        view = View(self.state, owner)
        locals: Locals = [*fields, *[None] * (reaction.locals - len(fields))]
        for binding in reaction.bindings:
            locals[binding.slot] = view.value(binding.value, locals)
        return view.single(reaction.guard, locals), locals

    def activation(
        self, reaction: ir.Reaction, owner: Value, fields: Sequence[Symbolic], chain: tuple[Activation, ...]
    ) -> Activation:
        is_power = reaction.clause.rule.card != ir.NO_CARD
        subject = owner if is_power else first_racer(reaction.event.fields, fields)
        audible = (
            is_power and not reaction.clause.quiet and bool(self.scene.web.listeners((self.policies.happening, "when")))
        )
        return Activation(owner, reaction, subject, chain, audible=audible)

    def react(self, now: Activation, locals: Locals) -> None:
        assert now.reaction is not None
        reaction, adjusted = now.reaction, len(now.reaction.event.fields) - 1
        before, now.state_at_start = locals[adjusted] if reaction.mode == "modify" else None, self.state
        self.run(reaction.body, Frame(locals, now))
        if before is not None and (after := locals[adjusted]) is not None:
            locals[adjusted] = after = clamped(after, reaction.event.range)
            now.effective = t.either(now.effective, t.negate(same(before, after)))
        if now.audible:
            happened = now.begun if reaction.mode == "instead" else t.both(now.begun, now.effective)
            self.branch(happened, partial(self.happen, now))

    def listeners(self, mode: ir.Mode, raised: list[Raised]) -> list[tuple[Value, Value, ir.Reaction, Raised]]:
        """(Whether it listens, owner, reaction, event), in the game's order of resolution."""
        scene = self.scene
        reactions = scene.web.listeners(*{(each.event, mode) for each in raised})
        owners = sorted({owner for reaction in reactions for owner in scene.holders[reaction.clause.rule.card]})
        racers = [owner for owner in owners if owner != ir.NOBODY]
        first = View(self.state, ir.NOBODY).policy(self.policies.first) if len(racers) > 1 else ir.NOBODY
        keys = {racer: [seats_between(scene, first, racer), scene.tie_order[racer]] for racer in racers}
        turns = [turn for _, turn in in_order([(1, racer, keys[racer]) for racer in racers])]
        turns.insert(0 if self.policies.board_first else len(turns), ir.NOBODY)
        return [
            (t.both(t.both(up, self.holds(owner, reaction.clause.rule.card)), each.guard), owner, reaction, each)
            for stage in sorted({reaction.clause.stage for reaction in reactions})
            for turn in turns
            for owner in owners
            if (up := t.equal(turn, owner)) != 0
            for reaction in reactions
            if reaction.clause.stage == stage and owner in scene.holders[reaction.clause.rule.card]
            for each in raised
            if each.event is reaction.event
        ]

    def follow_moment(self, raised: list[Raised], chain: tuple[Activation, ...]) -> None:
        listeners = self.listeners("when", raised)
        tests = [self.test(r, owner, each.fields) if self.policies.latched else None for _, owner, r, each in listeners]
        for (listens, owner, reaction, each), latched in zip(listeners, tests, strict=True):
            applies, locals = latched or self.test(reaction, owner, each.fields)
            self.offer(t.both(listens, applies), self.activation(reaction, owner, each.fields, chain), locals)

    def follow_attempt(self, raised: Raised, now: Activation) -> Value:
        replaced: Value = 0
        for listens, owner, reaction, _ in self.listeners("instead", [raised]):
            applies, locals = self.test(reaction, owner, raised.fields)
            shaper = self.activation(reaction, owner, raised.fields, (*now.chain, now))
            shaper.holder = now.agenda
            self.offer(t.both(t.negate(replaced), t.both(listens, applies)), shaper, locals)
            replaced = t.either(replaced, shaper.begun)
        return replaced

    def follow_value(self, raised: Raised, now: Activation) -> Symbolic:
        *fields, value = raised.fields
        for listens, owner, reaction, _ in self.listeners("modify", [raised]):
            applies, locals = self.test(reaction, owner, (*fields, value))
            shaper = self.activation(reaction, owner, raised.fields, (*now.chain, now))
            shaper.holder = now.agenda
            self.offer(t.both(listens, applies), shaper, locals)
            adjusted = locals[len(fields)]
            assert adjusted is not None
            value = adjusted
        return value

    def offer(self, applies: Value, now: Activation, locals: Locals) -> None:
        assert now.reaction is not None
        if applies != 0:
            self.branch(
                t.both(applies, self.is_able(now.reaction, now.owner)), partial(self.react, now, locals), None, locals
            )
