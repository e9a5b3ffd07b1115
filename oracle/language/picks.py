"""Where the answer to a `choose` is stored, which says what is secret and which choices pay only later."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from oracle.language import ir
from oracle.language.kernel import ME
from oracle.language.program import Program
from oracle.language.walking import nodes

# Everyone sees these, whatever they were set from.
_ON_THE_BOARD = ("space", "active racer", "winner", "runner-up")


@dataclass(frozen=True)
class Secret:
    # By the opening of the race, rather than by a `secretly choose`.
    is_dealt: bool
    # Whether whoever decides for its first index knows it. If not, it is kept from everyone.
    is_held: bool


@dataclass(frozen=True)
class _Store:
    write: ir.Write
    is_in_an_action: bool


@lru_cache(maxsize=8)
def secrets_of(program: Program) -> dict[ir.Variable, Secret]:
    deciders, found = program.policies.decider_type, {}
    for choice, stores in _stores(program).items():
        pick = ir.Local(choice.domain.range.type, choice.domain.slot)
        for store in stores if choice.is_secret and not choice.rule.of_series else ():
            write, variable = store.write, store.write.variable
            is_copy = not store.is_in_an_action and pick in (write.value, *write.indices)
            is_public = variable.on_table == "in view" or variable.name in _ON_THE_BOARD
            if variable.card != ir.NO_CARD or (is_copy and not is_public):
                holder = ME if variable.card != ir.NO_CARD else next(iter(write.indices), None)
                is_held = holder == choice.decider and bool(write.indices) and write.indices[0].type == deciders
                found[variable] = Secret(False, is_held)
    for variable in program.table_variables:
        if variable.on_table == "secret" and variable not in found:
            found[variable] = Secret(True, bool(variable.indices) and variable.indices[0].type == deciders)
    return found


@lru_cache(maxsize=8)
def lasting_choices(program: Program) -> frozenset[ir.Choose]:
    """Those of a card that is kept, as a power is, or of a racer whom a card remembers."""

    def keeps(type: ir.Type, variable: ir.Variable) -> bool:
        is_named = type in (variable.range.type, *(index.type for index in variable.indices[1:]))
        return is_named and not variable.per_turn and (type == ir.CARD or variable.card != ir.NO_CARD)

    return frozenset(
        choice
        for choice, stores in _stores(program).items()
        if (type := choice.domain.range.type) in (ir.CARD, ir.RACER) and not choice.rule.of_series
        if any(keeps(type, store.write.variable) for store in stores)
    )


def is_only_kept(program: Program, choice: ir.Choose) -> bool:
    """Whether the pick changes nothing but what cards remember, and who has which power."""
    variables = (store.write.variable for store in _stores(program).get(choice, ()))
    return all(each.card != ir.NO_CARD or each.range.type == ir.CARD for each in variables)


def _inner_blocks(statement: ir.Statement) -> list[ir.Block]:
    return [getattr(statement, name) for name in ("then", "otherwise", "body") if hasattr(statement, name)]


@lru_cache(maxsize=8)
def _stores(program: Program) -> dict[ir.Choose, list[_Store]]:
    policies, found = program.policies, dict[ir.Choose, list[_Store]]()
    actions = {policies.start, policies.resume, policies.turn}
    blocks = [*(reaction.body for reaction in program.reactions), *(action.body for action in actions)]
    while blocks:
        block = blocks.pop()
        for at, statement in enumerate(block):
            blocks += _inner_blocks(statement)
            if isinstance(statement, ir.Call) and statement.action not in actions:
                actions.add(statement.action)
                blocks.append(statement.action.body)
            elif isinstance(statement, ir.Choose):
                found.setdefault(statement, []).extend(_Flow().through(block[at + 1 :], {statement.domain.slot}))
    return found


class _Flow:
    """Follows a pick into names, conditions and the actions that it is handed to."""

    def __init__(self) -> None:
        self._entered: set[tuple[ir.Action, frozenset[int], bool]] = set()

    def through(self, block: ir.Block, slots: set[int], hangs: bool = False, called: bool = False) -> Iterator[_Store]:
        def tells(code: object) -> bool:
            return any(isinstance(part, ir.Local) and part.slot in slots for part in nodes(code))

        for statement in block:
            match statement:
                case ir.Assign() if hangs or tells(statement.value):
                    slots.add(statement.slot)
                case ir.Write() if hangs or tells(statement):
                    yield _Store(statement, called)
                case ir.Call():
                    given = frozenset(at for at, argument in enumerate(statement.arguments) if tells(argument))
                    if (given or hangs) and (key := (statement.action, given, hangs)) not in self._entered:
                        self._entered.add(key)
                        yield from self.through(statement.action.body, set(given), hangs, called=True)
                case _:
                    decides = isinstance(statement, ir.If) and tells(statement.condition)
                    for inner in _inner_blocks(statement):
                        yield from self.through(inner, slots, hangs or decides, called)
