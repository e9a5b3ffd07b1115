"""Translates dice and choices. Each becomes a number of options, of which the kernel's `$pick` takes one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from oracle.compiled import terms
from oracle.compiled.expressions import Expressions
from oracle.compiled.frames import UNWIND, Frame
from oracle.compiled.journal import Journal
from oracle.compiled.reach import Reach
from oracle.compiled.secrets import has_secrets
from oracle.compiled.terms import ANY_NUMBER, ANY_TRUTH, NO, NOBODY, YES, Term, bounded, fixed
from oracle.language import ir
from oracle.language.picks import lasting_choices

_IS_WEIGHED = """(i32.and (i32.eq (global.get $source) (global.get $FORESIGHT))
  (i32.eq (global.get $tape_at) (global.get $future)))"""


@dataclass(frozen=True)
class Site:
    """A place in the rules that needs an input. Its options are the candidates, then declining if it may be."""

    type: ir.Type
    # None if they depend on the position; the module then lists them.
    candidates: range | None
    is_chance: bool = False
    optional: bool = False
    leads_to_choice: bool = False
    is_offer: bool = False
    # The choice itself, if looking to the end of the turn cannot settle it.
    lasting: ir.Choose | None = None


class Questions:
    def __init__(self, expressions: Expressions, journal: Journal, reach: Reach) -> None:
        self._expressions, self._journal = expressions, journal
        self._lasting, self._has_secrets = lasting_choices(reach.program), has_secrets(reach)
        self._is_watched = reach.scope.is_watched
        self.sites: dict[Site, int] = {}

    def accepted(self, offer: ir.May, frame: Frame) -> Term:
        code, decider = frame.code, self._expressions.values([offer.decider], frame)[0]
        site = Site(ir.TRUTH, range(1, 2), optional=True, leads_to_choice=offer.leads_to_choice, is_offer=True)
        accepted = code.copy(NO, ANY_TRUTH)
        with code.when(terms.less(NOBODY, decider)):
            code.set(accepted, terms.equal(self._pick(site, YES, decider, frame, offer), NO))
        return accepted

    def picked(self, statement: ir.Choose | ir.Draw, frame: Frame) -> Term:
        code, domain, bounds = frame.code, statement.domain, statement.domain.range
        listed = range(bounds.low, bounds.high + 1) if domain.condition == ir.YES else None
        if isinstance(statement, ir.Draw):
            site, decider = Site(bounds.type, listed, is_chance=True), NOBODY
        else:
            is_lasting = statement.rule.of_series or statement in self._lasting
            site = Site(bounds.type, listed, optional=statement.optional, lasting=statement if is_lasting else None)
            decider = self._expressions.values([statement.decider], frame)[0]
            with code.when(terms.less(decider, NO)):
                frame.leave()
        weight = statement.weight if isinstance(statement, ir.Draw) else None
        count = self._list(domain, weight, frame) if listed is None else fixed(len(listed))
        if count.low <= 0:
            with code.when(terms.equal(count, NO)):
                frame.leave()
        index = self._pick(site, count, decider, frame, statement)
        if site.optional:
            with code.when(terms.equal(index, count)):
                frame.leave()
        value = f"(i32.load {_candidate(index)})" if listed is None else f"(i32.add {index} {fixed(bounds.low)})"
        return bounded(value, bounds.low, max(bounds.low, bounds.high))

    def _list(self, domain: ir.Domain, weight: ir.Expression | None, frame: Frame) -> Term:
        code, count = frame.code, frame.code.copy(NO, ANY_NUMBER)
        with self.each_candidate(domain, frame) as value, ExitStack() as for_each_lot:
            if weight:
                lots = self._expressions.values([weight], frame.with_slot(domain.slot, value))[0]
                end = code.copy(terms.plus(count, lots), ANY_NUMBER)
                for_each_lot.enter_context(code.repeat(terms.less(count, end)))
            code.do(f"(i32.store {_candidate(count)} {value})")
            code.set(count, terms.plus(count, YES))
        return count

    def _pick(self, site: Site, count: Term, decider: Term, frame: Frame, asker: ir.May | ir.Choose | ir.Draw) -> Term:
        number = fixed(self.sites.setdefault(site, len(self.sites)))
        self._journal.asked(frame.code, asker)
        code, options = frame.code, terms.plus(count, fixed(int(site.optional)))
        index = code.copy(NO, ANY_NUMBER)
        question = f"{number} {count} {fixed(int(site.optional))} {decider}"
        if self._is_watched:
            code.set(index, f"(call $watched_pick {question} {frame.me})")
        else:
            # Most of the turns that are played are played again, and this spares them a call.
            with code.when("(i32.lt_u (global.get $tape_at) (global.get $tape))"):
                code.set(index, "(i32.load (global.get $tape_at))")
                code.do(f"(global.set $tape_at (i32.add (global.get $tape_at) {fixed(8)}))")
            with code.otherwise():
                code.set(index, f"(call $pick {question})")
        # After a wrong guess at a secret, the rest of the tape may answer other questions than those that come.
        with code.when(f"(i32.ge_u {index} {options})"):
            code.do(UNWIND)
        if self._has_secrets and not isinstance(asker, ir.Draw):
            if isinstance(asker, ir.Choose) and asker.is_secret:
                code.do(f"(call $keep_secret {options} {decider})")
            # The turn so far may have hung on the real secrets, so they stay until the answer that is being weighed.
            with code.when(_IS_WEIGHED):
                code.do("(call $veil)")
        return index

    @contextmanager
    def each_candidate(self, domain: ir.Domain, frame: Frame) -> Iterator[Term]:
        """A loop over the domain, lowest first. Its body must leave alone what the condition reads."""
        values, code, bounds = self._expressions, frame.code, domain.range
        if bounds.type == ir.RACER:
            with values.each(values.filter(values.seated, domain.slot, domain.condition, frame), code) as racer:
                yield racer
            return
        ends = values.values([ir.Constant(bounds.type, bounds.low), ir.Constant(bounds.type, bounds.high)], frame)
        upcoming = code.copy(ends[0], ANY_NUMBER)
        with code.repeat(f"(i32.le_s {upcoming} {ends[1]})"):
            value = code.copy(upcoming, Term("", ends[0].low, max(ends[1].high, ends[0].low + 1)))
            code.set(upcoming, terms.plus(upcoming, YES))
            with code.when(values.value(domain.condition, frame.with_slot(domain.slot, value))):
                yield value


def _candidate(index: Term) -> str:
    return f"(i32.add (global.get $candidates_start) (i32.shl {index} {fixed(2)}))"
