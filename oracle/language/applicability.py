"""Refuses an effect that can do nothing where it stands. Actions say where they apply, in `only` and `never` lines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from oracle.language import ir
from oracle.language.demand import is_built_in
from oracle.language.expressions import Reader, expression, phrase_words
from oracle.language.kernel import ME
from oracle.language.leniency import leniently, respelled
from oracle.language.rewriting import swapped
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.text import listed
from oracle.language.ties import is_several
from oracle.language.triggers import MODES, alternatives, subscribe, subscribe_to
from oracle.language.vocabulary import Applicability, Context, Scope
from oracle.language.walking import nodes, nodes_with_definitions
from oracle.language.words import Words, texts

APPLYING = ("applies", "needs", "running")

_NAMED = 2


@dataclass
class Setting:
    """The clause that a statement stands in."""

    mode: ir.Mode
    event: ir.Event
    # The racers who have left the track by the time that it runs.
    gone: set[ir.Expression] = field(default_factory=set)
    # Each call that does not apply here, with the action within it that says so.
    misplaced: list[tuple[Words, ir.Action, ir.Action]] = field(default_factory=list)


def applicability(lines: list[Node], scope: Scope) -> Applicability:
    """The scope has the action's slots."""
    found = Applicability()
    for line in lines:
        parts = subtrees(line)
        if line.data == "needs":
            types = tuple(each.type for each in scope.names.values())
            found.needs = ir.Definition("needs", types, expression(parts[0], scope, ir.TRUTH), scope.frame.size)
        elif line.data == "running":
            for name in parts:
                slot = Reader(scope).require(phrase_words(name, scope), ir.RACERS)
                found.running.update(each.slot for each in nodes(slot) if isinstance(each, ir.Local))
        elif tokens(line)[0].type == "NEVER":
            found.never += _contexts(parts[0], scope, scope.source.text(parts[1]), None)
        else:
            other = subscribe_to(parts[1], scope.fresh()).event if parts[1:] else None
            found.only += _contexts(parts[0], scope, "", other)
    return found


def _contexts(head: Node, scope: Scope, advice: str, stands_for: ir.Event | None) -> Iterator[Context]:
    mode = MODES[head.data]
    book = scope.vocabulary.values if mode == "modify" else scope.vocabulary.events

    def event(words: Words) -> ir.Event:
        words = respelled(words, scope) if scope.vocabulary.is_open else words
        return (subscribe(words, book, scope.fresh(), None) or Reader(scope).refuse(words, book)).event

    for words in alternatives(head, scope):
        opening = "" if words[0].text in ("before", "after", "at") else {"instead": "instead of "}.get(mode, f"{mode} ")
        named = None if texts(words) == ("anything",) else leniently(scope, head, partial(event, words))
        if named and stands_for and [type for _, type in named.fields] != [type for _, type in stands_for.fields]:
            raise scope.source.mistake(head, "an event stands only for one with the same slots and details")
        yield Context(mode, named, opening + scope.quote(words), advice, stands_for)


def _declaring(action: ir.Action, scope: Scope) -> Iterator[ir.Action]:
    """The action if it says where it applies. Else those within it, if it is the writer's own or a mere wording."""
    known, owner = scope.vocabulary.applicability.get(action), scope.vocabulary.owners.get(action)
    if known and (known.only or known.never):
        yield action
    elif owner and (
        owner is scope.rule or owner.on_demand or (len(action.body) == 1 and isinstance(action.body[0], ir.Call))
    ):
        for call in nodes(action.body):
            if isinstance(call, ir.Call):
                yield from _declaring(call.action, scope)


def _misfit(action: ir.Action, setting: Setting | None, scope: Scope) -> ir.Action | None:
    if setting is None:
        return None
    owners = scope.vocabulary.owners
    for each in _declaring(action, scope):
        known, teller = scope.vocabulary.applicability[each], owners.get(setting.event)
        # It cannot know at which point of a turn someone else's event is raised.
        if teller and not is_built_in(teller) and is_built_in(owners[each]):
            continue
        if _among(known.never, setting) or (known.only and not _among(known.only, setting)):
            return each
    return None


def _among(contexts: list[Context], setting: Setting) -> Context | None:
    return next((each for each in contexts if each.mode == setting.mode and each.event in (None, setting.event)), None)


def applies(action: ir.Action, setting: Setting | None, scope: Scope) -> bool:
    return _misfit(action, setting, scope) is None


def requirement(action: ir.Action, arguments: tuple[ir.Expression, ...], scope: Scope) -> ir.Expression | None:
    known = scope.vocabulary.applicability.get(action)
    return ir.Apply(ir.TRUTH, known.needs, arguments) if known and known.needs else None


def one_each(
    action: ir.Action, arguments: tuple[ir.Expression, ...], words: Words, scope: Scope
) -> tuple[ir.Expression, ...]:
    """An action between two racers on the track, as a swap is, is not done for each of several."""
    running = list(_must_run(action, arguments, scope))
    for several in filter(is_several, running if len(running) > 1 else ()):
        if several != scope.echoes.get(("them",)) or not isinstance(several, ir.Fold):
            raise scope.mistake(words, "this takes one racer, and there may be several; pick one first, with `choose`")
        arguments = swapped(arguments, several, replace(several, pick=ir.Pick("one")))
    return arguments


def note_call(
    action: ir.Action, arguments: tuple[ir.Expression, ...], words: Words, setting: Setting | None, scope: Scope
) -> None:
    if setting is None:
        return
    if scope.rule.card == ir.NO_CARD and _acts_on_me(action, arguments):
        problem = "this rule is nobody's card, so `me` is nobody here and this can have no effect"
        raise scope.mistake(words, f"{problem}; name the racer, as in `when a racer …: … that racer …`")
    if setting.gone.intersection(_must_run(action, arguments, scope)):
        problem = "that racer has left the track by then, so this can have no effect"
        raise scope.mistake(words, f"{problem}; to act before it leaves, write `instead of` for `when`")
    if misfit := _misfit(action, setting, scope):
        setting.misplaced.append((words, action, misfit))


def _single(term: ir.Expression) -> ir.Expression:
    return term.operands[0] if isinstance(term, ir.Operation) and term.op is ir.Op.ONLY else term


def _passed_on(
    action: ir.Action, arguments: tuple[ir.Expression, ...]
) -> tuple[ir.Action, tuple[ir.Expression, ...]] | None:
    """If the action is only another wording for one call."""
    match action.body:
        case (ir.Call() as call,):
            given = (_single(each) for each in call.arguments)
            slots = dict(enumerate(arguments))
            return call.action, tuple(
                slots.get(each.slot, ir.YES) if isinstance(each, ir.Local) else each for each in given
            )
    return None


def _must_run(action: ir.Action, arguments: tuple[ir.Expression, ...], scope: Scope) -> Iterator[ir.Expression]:
    if (known := scope.vocabulary.applicability.get(action)) and known.running:
        yield from (_single(arguments[slot]) for slot in known.running)
    elif inner := _passed_on(action, arguments):
        yield from _must_run(*inner, scope)


def _acts_on_me(action: ir.Action, arguments: tuple[ir.Expression, ...]) -> bool:
    first = next((each for each in map(_single, arguments) if each.type in (ir.RACER, ir.RACERS)), None)
    if first is not None:
        return first == ME
    if inner := _passed_on(action, arguments):
        return _acts_on_me(*inner)
    writes = [each for each in nodes(action.body) if isinstance(each, ir.Write)]
    return bool(writes) and all(ME in (*each.indices, each.value) for each in writes)


def settle(setting: Setting, body: ir.Block, scope: Scope) -> None:
    """Moves the clause to the event under which its actions work, if that is all it does. Or else refuses them."""
    if not setting.misplaced:
        return
    read = {each.variable for each in nodes_with_definitions(body) if isinstance(each, ir.Read)}
    for words, action, misfit in setting.misplaced:
        known = scope.vocabulary.applicability[misfit]
        home = next((each for each in known.only if each.stands_for is setting.event and each.event), None)
        if home and home.event and _always_calls(body, action):
            setting.mode, setting.event = home.mode, home.event
        # A clause that reads what the action writes has its own use for it.
        elif not applies(action, setting, scope) and (home or read.isdisjoint(_written(misfit))):
            barred = _among(known.never, setting)
            works = [barred.advice] if barred else [each.heading for each in known.only[:_NAMED]]
            advice = f"it works under {listed([f'`{each}`' for each in works], 'or')}"
            scope.source.mistakes.note(
                scope.mistake(words, f"`{scope.quote(words)}` can have no effect here; {advice}")
            )


def _written(action: ir.Action) -> Iterator[ir.Variable]:
    for node in nodes(action.body):
        if isinstance(node, ir.Write):
            yield node.variable
        elif isinstance(node, ir.Call) and len(action.body) == 1:
            yield from _written(node.action)


def _always_calls(block: ir.Block, action: ir.Action) -> bool:
    """Whether the block comes to the action whenever it has any effect."""
    if any(isinstance(each, ir.Call) and each.action is action for each in block):
        return True
    effects = [each for each in block if any(isinstance(part, ir.Begin) for part in nodes(each))]
    return all(
        isinstance(each, ir.If | ir.May) and _always_calls(each.then, action) and _always_calls(each.otherwise, action)
        for each in effects
    )
