"""Finds the places in a game's rules at which a verb of a question comes true, and puts statements there."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

from oracle.ask.clauses import Unread, Verb
from oracle.ask.vocabulary import all_code, step_wording
from oracle.engine.rulesets import Ruleset
from oracle.engine.tables import ACTIVE, is_personal
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import of_routine
from oracle.language.ir import NUMBER, RACER, RACERS, TRUTH, Op
from oracle.language.program import Program
from oracle.language.resources import RULES
from oracle.language.walking import nodes
from oracle.search.instruments import Instruments, Rewriter, Site

ME, SEATED = ir.Operation(RACER, Op.ME), ir.Operation(RACERS, Op.SEATED)
NO, NOBODY = ir.Constant(TRUTH, 0), ir.Constant(RACER, ir.NOBODY)
_FLAG = ir.Range(TRUTH, 0, 1)


@dataclass(frozen=True)
class Roles:
    """Who does what at a site. What a verb cannot say is None."""

    subject: ir.Expression
    objects: ir.Expression | None = None
    amount: ir.Expression | None = None
    target: ir.Expression | None = None
    origin: ir.Expression | None = None
    # Whether `target` is a space. It is then where the deed is said to take place.
    ends_on_a_space: bool = True
    # One deed may reach several sites, and is counted at only one.
    is_counted: bool = True


Record = Callable[[Roles, Site], ir.Block]


def truth(op: Op, *operands: ir.Expression) -> ir.Expression:
    return ir.Operation(TRUTH, op, operands)


def number(value: int) -> ir.Constant:
    return ir.Constant(NUMBER, value)


def all_of(conditions: Sequence[ir.Expression]) -> ir.Expression:
    return reduce(partial(truth, Op.AND), conditions) if conditions else ir.YES


def any_of(conditions: Sequence[ir.Expression]) -> ir.Expression:
    return reduce(partial(truth, Op.OR), conditions) if conditions else NO


def read(variable: ir.Variable, *indices: ir.Expression) -> ir.Read:
    return ir.Read(variable.range.type, variable, indices)


def as_group(racers: ir.Expression) -> ir.Expression:
    return ir.Operation(RACERS, Op.ONLY, (racers,)) if racers.type == RACER else racers


def for_each(kit: Instruments, racer: ir.Local, among: ir.Expression, body: ir.Block) -> ir.ForEach:
    return ir.ForEach(ir.Domain(racer.slot, kit.racers, truth(Op.MEMBER, racer, among)), (), body)


def with_probes(ruleset: Ruleset, edition: str | None = None) -> tuple[Program, list[ir.Reaction]]:
    """The game, and the clauses of its `questions.rules`, which are watched for and never run."""
    own, shared = Path(ruleset.program.folder) / "questions.rules", RULES / "questions" / "happenings.rules"
    wanted = replace(ruleset, edition=edition) if edition else ruleset
    try:
        loaded = replace(wanted, extra=(*ruleset.extra, own if own.is_file() else shared)).program
    except BadInput:
        if own.is_file():
            raise
        # It does not import `race`, so it has only its own words.
        return wanted.program, []
    probes = [each for each in loaded.reactions if Path(each.clause.place.path) in (own, shared)]
    return replace(loaded, reactions=tuple(each for each in loaded.reactions if each not in probes)), probes


def watch_for(kit: Instruments, verb: Verb, probes: Sequence[ir.Reaction], record: Record) -> None:
    if verb.kind == "power":
        cards = [kit.plain.card_named(name) for name in verb.name.split("\n") if name]
        _at_powers(kit, lambda clause: clause.rule.card in cards or not cards, record)
    elif verb.kind == "happening":
        if not (own := [each for each in probes if each.clause.rule.name == verb.name]):
            raise Unread
        for probe in own:
            (_at_changes if _watches_changes(probe) else _at_probe)(kit, probe, record)
    elif verb.kind == "event":
        heard = {(each.event.name, mode) for each, mode in _raises(kit.plain)}
        mode: ir.Mode = "when" if (verb.name, "when") in heard else "instead"
        # Its details come after the slots of its wording, and have no place in a sentence.
        slots = verb.name.count("(")
        _at_events(kit, lambda each: each.name == verb.name, mode, lambda own, at: record(_roles(own[:slots]), at))
    else:
        active = read(kit.plain.variable_named(ACTIVE))
        kit.rewrite_everywhere(lambda statement, site: (*_before(statement, verb, active, record, site), statement))


def _before(statement: ir.Statement, verb: Verb, active: ir.Expression, record: Record, site: Site) -> ir.Block:
    if verb.kind == "action" and isinstance(statement, ir.Call) and statement.action.name == verb.name:
        # An action that speaks of nobody is the turn's own, whoever calls for it.
        is_mine = statement.arguments or of_routine(statement.action).is_personal
        return record(_roles((ME if is_mine else active, *statement.arguments)), site)
    if verb.kind == "step" and isinstance(statement, ir.Tell):
        for _, parts in statement.wordings:
            if (found := step_wording(parts)) and found[0] == verb.name:
                return record(_roles(found[1]), site)
    return ()


def _raises(program: Program) -> Iterator[tuple[ir.Raise, ir.Mode]]:
    for node in all_code(program):
        if isinstance(node, ir.Moment):
            yield from ((each, "when") for each in nodes(node.body) if isinstance(each, ir.Raise))


def _roles(values: Sequence[ir.Expression]) -> Roles:
    """By their types: who, to whom, how much, to which space and from which."""
    racers = [each for each in values if each.type in (RACER, RACERS)]
    numbers = [each for each in values if each.type == NUMBER]
    return Roles(racers[0], as_group(racers[1]) if racers[1:] else None, *numbers[:3])  # type: ignore[arg-type]


Insert = Callable[[Sequence[ir.Expression], Site], ir.Block]


def _at_events(kit: Instruments, is_it: Callable[[ir.Event], bool], mode: ir.Mode, insert: Insert) -> None:
    """What can be replaced counts only if it is not."""

    def rehearsed(block: ir.Block, site: Site) -> Iterator[ir.Statement]:
        """A moment only gathers events, so a copy of it can run before it."""
        for statement in block:
            if isinstance(statement, ir.Raise):
                yield from insert(statement.arguments, site) if is_it(statement.event) else ()
            elif isinstance(statement, ir.Assign):
                yield statement
            elif not raises_it(statement):
                continue
            elif isinstance(statement, ir.If):
                then, otherwise = (tuple(rehearsed(each, site)) for each in (statement.then, statement.otherwise))
                yield ir.If(statement.condition, then, otherwise)
            elif isinstance(statement, ir.ForEach):
                yield replace(statement, keys=(), body=tuple(rehearsed(statement.body, site)))

    def raises_it(statement: ir.Statement) -> bool:
        return any(isinstance(each, ir.Raise) and is_it(each.event) for each in nodes(statement))

    def visit(statement: ir.Statement, site: Site) -> ir.Block:
        if mode == "when" and isinstance(statement, ir.Moment) and raises_it(statement):
            return ir.If(ir.YES, tuple(rehearsed(statement.body, site))), statement
        if mode == "instead" and isinstance(statement, ir.Attempt) and is_it(statement.raised.event):
            return (replace(statement, body=(*insert(statement.raised.arguments, site), *statement.body)),)
        if mode == "modify" and isinstance(statement, ir.Adjust) and is_it(statement.raised.event):
            return (*insert(statement.raised.arguments, site), statement)
        return (statement,)

    kit.rewrite_everywhere(visit)


# ---- The clauses of questions.rules ----


def _for_anyone(node: Any) -> Any:
    """The same code with `me` as its first local, so that no reaction has to own it."""
    if isinstance(node, tuple):
        return tuple(map(_for_anyone, node))
    if node == ME:
        return ir.Local(RACER, 0)
    if isinstance(node, ir.Apply) and of_routine(node.definition).is_personal:
        return ir.Apply(node.type, _told_who(node.definition), (ir.Local(RACER, 0), *_for_anyone(node.arguments)))
    if isinstance(node, ir.Expression | ir.Assign):
        changed = {each.name: _for_anyone(getattr(node, each.name)) for each in fields(node)}
        return replace(node, **changed | ({"slot": changed["slot"] + 1} if "slot" in changed else {}))
    return node


@cache
def _told_who(old: ir.Definition) -> ir.Definition:
    return replace(old, parameters=(RACER, *old.parameters), body=_for_anyone(old.body), locals=old.locals + 1)


def _at_probe(kit: Instruments, probe: ir.Reaction, record: Record) -> None:
    me, site = ir.Local(RACER, 0), Site([probe.locals + 1])
    lets = _for_anyone(tuple(each for each in probe.body if isinstance(each, ir.Assign)))
    named = (ir.Local(each.value.type, each.slot) for each in lets)
    body = (*_for_anyone(probe.bindings), ir.If(_for_anyone(probe.guard), (*lets, *record(_roles([me, *named]), site))))
    test = ir.Action(probe.clause.heading, (("me", RACER), *probe.event.fields), body, site.locals[0])

    def for_anyone(arguments: Sequence[ir.Expression], site: Site) -> ir.Block:
        racer = site.local(RACER)
        return (for_each(kit, racer, SEATED, (ir.Call(test, (racer, *arguments)),)),)

    def for_its_owner(roles: Roles, site: Site) -> ir.Block:
        return (ir.Call(test, (ME, ME)),) if roles.is_counted else ()

    def at_a_happening(statement: ir.Statement, site: Site) -> ir.Block:
        return (*(for_its_owner(Roles(ME), site) if isinstance(statement, ir.Happen) else ()), statement)

    if probe.event is kit.plain.policies.happening:
        _at_powers(kit, lambda clause: not clause.quiet, for_its_owner)
        kit.rewrite_everywhere(at_a_happening)
    else:
        _at_events(kit, lambda event: event is probe.event, probe.mode, for_anyone)


def _watches_changes(probe: ir.Reaction) -> bool:
    lets = [each.value for each in probe.body if isinstance(each, ir.Assign)]
    return probe.mode == "modify" and _fields_of(probe)[-1] in lets


def _at_changes(kit: Instruments, probe: ir.Reaction, record: Record) -> None:
    """Each time that a power changes the value. `me` is its owner, and `it` the difference."""
    last = len(probe.event.fields) - 1
    site = Site([probe.locals + 1])
    me, change, after = ir.Local(RACER, 0), ir.Local(NUMBER, last + 1), site.local(NUMBER)
    lets = _for_anyone(tuple(each for each in probe.body if isinstance(each, ir.Assign)))
    racers = [ir.Local(each.value.type, each.slot) for each in lets if each.value.type != NUMBER]
    size = ir.Operation(NUMBER, Op.IF, (truth(Op.LESS, change, number(0)), _minus(number(0), change), change))
    # With a second `let`, the first says of whom the verb is said.
    roles = _roles(
        [*racers, size, after, _minus(after, change)]
        if racers[1:]
        else [me, *racers, size, after, _minus(after, change)]
    )
    result = kit.ghost(probe.event.range or _FLAG, per_turn=True)
    recorded = (
        *lets,
        ir.Assign(after.slot, read(result), declares=True),
        *record(replace(roles, ends_on_a_space=False), site),
    )
    body = (*_for_anyone(probe.bindings), ir.If(_for_anyone(probe.guard), recorded))
    test = ir.Action(probe.clause.heading, (("me", RACER), *probe.event.fields), body, site.locals[0])
    for plain, reaction in kit.reactions.items():
        if reaction.event is probe.event and reaction.mode == "modify":
            *others, it = _fields_of(reaction)
            call = ir.Call(test, (ME, *others, _minus(it, ir.Local(NUMBER, reaction.locals))))
            kit.reactions[plain] = _once_changed(reaction, (ir.Write(result, (), it), call))


def _minus(left: ir.Expression, right: ir.Expression) -> ir.Expression:
    return ir.Operation(NUMBER, Op.SUBTRACT, (left, right))


def _fields_of(reaction: ir.Reaction) -> list[ir.Local]:
    return [ir.Local(type, slot) for slot, (_, type) in enumerate(reaction.event.fields)]


def _once_changed(reaction: ir.Reaction, then: ir.Block) -> ir.Reaction:
    """Its next local holds the value as the reaction found it."""
    it = _fields_of(reaction)[-1]
    before = ir.Local(it.type, reaction.locals)
    body = (ir.Assign(before.slot, it, declares=True), *reaction.body, ir.If(truth(Op.EQUAL, before, it), (), then))
    return replace(reaction, body=body, locals=reaction.locals + 1)


# ---- Powers ----


def _at_powers(kit: Instruments, counts: Callable[[ir.Clause], bool], record: Record) -> None:
    """A power is used once it has an effect. Its object is whom it picks, or if it never picks, whom it changes."""
    pending = kit.ghost(_FLAG, kit.racers, per_turn=True)
    aim = kit.ghost(replace(kit.racers, low=ir.NOBODY), kit.racers, per_turn=True)

    def effect(site: Site, *racers: ir.Expression) -> ir.Block:
        first = (ir.Write(pending, (ME,), NO), *record(Roles(ME, as_group(read(aim, ME))), site))
        others = (each for racer in racers for each in record(Roles(ME, as_group(racer), is_counted=False), site))
        return (ir.If(read(pending, ME), first), *others)

    def visitor(picks: bool) -> Callable[[ir.Statement, Site], ir.Block]:
        def visit(statement: ir.Statement, site: Site) -> ir.Block:
            match statement:
                case ir.Choose(domain=domain) if domain.range.type == RACER:
                    return statement, ir.Write(aim, (ME,), ir.Local(RACER, domain.slot))
                case ir.Write(variable, indices, value) if not variable.is_ghost:
                    remembered = [value] if variable.card != ir.NO_CARD and value.type == RACER else []
                    changed = indices[:1] if is_personal(variable) and not picks and indices[0] != ME else ()
                    is_idle = _same(read(variable, *indices), value)
                    return ir.If(is_idle, (), effect(site, *remembered, *changed)), statement
                case ir.ForEach(domain, _, body) if domain.range.type == RACER and ir.Happen() in nodes(body):
                    return (
                        replace(statement, body=_before_happenings(body, effect(site, ir.Local(RACER, domain.slot)))),
                    )
                case ir.Happen():
                    return (*effect(site), statement)
            return (statement,)

        return visit

    pickers = {
        each.clause.rule
        for each in kit.reactions
        if any(isinstance(node, ir.Choose) and node.domain.range.type == RACER for node in nodes(each.body))
    }
    rewriters = {picks: Rewriter(visitor(picks)) for picks in (False, True)}
    for plain, reaction in kit.reactions.items():
        if plain.clause.rule.card == ir.NO_CARD or not counts(plain.clause):
            continue
        picks = plain.clause.rule in pickers
        site = Site([reaction.locals + 1])
        *_, it = own = _fields_of(reaction) or [ir.Local(TRUTH, 0)]
        answered = [each for each in own if each.type == RACER][:1] if not picks else []
        reaction = rewriters[picks].reaction(replace(reaction, locals=site.locals[0]))
        site.locals[0] = reaction.locals
        if plain.mode == "modify":
            site.locals[0] += 1
            then = effect(site, *[it] * (it.type == RACERS))
            reaction = _once_changed(reaction, then)
        elif plain.mode == "instead":
            then = effect(site)
            reaction = replace(reaction, body=_after_beginning(reaction.body, then))
        opening = ir.Write(pending, (ME,), ir.YES), ir.Write(aim, (ME,), answered[0] if answered else NOBODY)
        kit.reactions[plain] = replace(reaction, body=(*opening, *reaction.body), locals=site.locals[0])


def _same(one: ir.Expression, other: ir.Expression) -> ir.Expression:
    return truth(Op.EQUAL, one, other)


def _inserted(block: ir.Block, around: Callable[[ir.Statement], ir.Block]) -> ir.Block:
    whole = ir.Action("", (), block, 0)
    return Rewriter(lambda statement, site: around(statement), lambda action: False).action(whole).body


def _before_happenings(block: ir.Block, added: ir.Block) -> ir.Block:
    return _inserted(block, lambda each: (*added, each) if isinstance(each, ir.Happen) else (each,))


def _after_beginning(block: ir.Block, added: ir.Block) -> ir.Block:
    return _inserted(block, lambda each: (each, *added) if isinstance(each, ir.Begin) else (each,))
