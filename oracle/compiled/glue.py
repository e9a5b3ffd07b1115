"""The functions through which the hand-written parts of a module reach a game's state and rules.

They name variables of the shared `race` vocabulary. A game that lacks one reads it as 0 and never stores it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from oracle.compiled import terms
from oracle.compiled.code import Code
from oracle.compiled.frames import copy
from oracle.compiled.memory import aligned
from oracle.compiled.statements import Statements
from oracle.compiled.terms import NO, NOBODY, Term, fixed
from oracle.language import ir
from oracle.language.program import MOST_PLAYERS, Program
from oracle.language.walking import nodes

RACE_NUMBER = "race number"
_READ = (("space", 1), ("tripped", 1), ("bronze", 1), ("active racer", 0), ("winner", 0), ("runner-up", 0))
_READ_OF_THE_SERIES = (
    "field size",
    "entrant in",
    "coming track",
    "table size",
    "game cannot be played",
    "has won game",
)
_ANY_CHAIR = Term("", 1, MOST_PLAYERS)


def game_variable(program: Program, name: str) -> ir.Variable | None:
    return next(
        (each for each in program.variables if each.card == ir.NO_CARD and each.name == name and not each.of_series),
        None,
    )


class Glue:
    def __init__(self, statements: Statements) -> None:
        self._statements, self._values = statements, statements.expressions
        self._reach, self._memory = statements.reach, statements.memory
        self._program = self._reach.program

    def functions(self) -> Iterator[str]:
        yield from (self._perform(), self._find_holders(), self._forget_turn(), self._clear(), self._progress())
        yield from self._series()
        yield from (self._standing(), self._copy_state())
        if self._reach.scope.is_traced:
            yield from self._queries()
        yield self._getter("card", self._memory.cards, 1)
        yield self._setter("card", self._memory.cards, 1)
        for name, indices in _READ:
            yield self._getter(name, game_variable(self._program, name), indices)
        for name, indices in (("space", 1), ("tripped", 1), ("active racer", 0)):
            yield self._setter(name, game_variable(self._program, name), indices)

    def _perform(self) -> str:
        code = Code()
        phase = code.parameter(terms.ANY_NUMBER)
        for number, action in enumerate(self._reach.phases):
            function = self._statements.function(action, NOBODY, (), grouped=False)
            with code.when(terms.equal(phase, fixed(number))):
                code.do(f"(drop (call {function.name}))")
        return code.render("$perform", None, every_parameter=True)

    def _find_holders(self) -> str:
        code, holders = Code(), self._memory.holders
        for address in holders[::16]:
            code.do(f"(v128.store offset={address} {NO} (v128.const i64x2 0 0))")
        with self._values.each(self._values.seated, code) as racer:
            for power in self._program.policies.powers:
                card = self._values.policy(power, code, racer)
                if not card.is_always(ir.NO_CARD):
                    entry = f"offset={holders.start} {code.let(terms.times(terms.plus(card, fixed(1)), fixed(4)))}"
                    code.do(f"(i32.store {entry} (i32.or (i32.load {entry}) {terms.only(racer)}))")
        return code.render("$find_holders", None)

    def _copy_state(self) -> str:
        code = Code()
        copy(code, code.parameter(terms.ANY_NUMBER), code.parameter(terms.ANY_NUMBER), self._memory.race_bytes)
        return code.render("$copy_state", None, every_parameter=True)

    def _forget_turn(self) -> str:
        code, initial = Code(), self._memory.regions["initial"].start
        copy(code, NO, fixed(initial), self._memory.per_turn_bytes)
        if any(variable.per_turn for variable in self._reach.power_sources):
            code.do("(call $find_holders)")
        return code.render("$forget_turn", None)

    def _clear(self) -> str:
        """Forgets all that is not kept between races."""
        code, memory = Code(), self._memory
        for variable, cells in memory.cells.items():
            if not variable.is_kept:
                initial = fixed(memory.regions["initial"].start + cells.address)
                if cells.bytes > cells.width:
                    copy(code, fixed(cells.address), initial, aligned(cells.bytes))
                elif cells.bytes:
                    code.do(f"({cells.store} {NO} {fixed(variable.initial)})")
        return code.render("$clear", None)

    def _series(self) -> Iterator[str]:
        series = self._program.series
        for name in _READ_OF_THE_SERIES:
            yield self._getter(name, series.variables[name], len(series.variables[name].indices))
        yield self._setter("pile of", series.variables["pile of"], 1)
        terms_read = {
            "takings": self._program.terms["takings of (racer)"],
            "racers_of": series.terms["racers of (number)"],
            "total": series.terms["running total of (number)"],
        }
        for name, definition in terms_read.items():
            code = Code()
            argument = code.parameter(self._values.any_seat if definition.parameters == (ir.RACER,) else _ANY_CHAIR)
            yield code.render(f"${name}", self._values.policy(definition, code, argument), every_parameter=True)

    def _standing(self) -> str:
        code, policies = Code(), self._program.policies
        decider = code.parameter(self._values.any(policies.decider_type))
        standing = Term(f"(call $lead {decider})") if policies.player is None else NO
        if policies.standing:
            standing = self._values.policy(policies.standing, code, decider)
        return code.render("$standing", standing, every_parameter=True)

    def _queries(self) -> Iterator[str]:
        """What a page asks of a position: `player`, who is to move, and `law 0` and on, whether it is legal."""
        player = self._program.policies.player
        queries = {f"law {at}": law.always for at, law in enumerate(self._program.laws)}
        for name, definitions in (queries | ({"player": (player,)} if player else {})).items():
            code = Code()
            value = reduce(terms.both, [self._values.policy(each, code) for each in definitions])
            yield code.render(f"$query_{_identifier(name)}", value)
            yield f'(export "{name}" (func $query_{_identifier(name)}))'

    def _progress(self) -> str:
        """How well a racer stands, in half spaces. A trip costs an average roll, and the next turn is worth one."""
        code, variable = Code(), self._program.variable_named
        racer = code.parameter(self._values.any_seat)
        space, tripped, bronze = (
            code.let(self._values.read(variable(name), [racer], code)) for name in ("space", "tripped", "bronze")
        )
        plays, won, is_second = (
            terms.equal(self._values.read(variable(name), [], code), racer)
            for name in ("active racer", "winner", "runner-up")
        )
        finish = variable("space").range.high
        is_running = terms.both(terms.less(NOBODY, space), terms.less(space, fixed(finish)))
        turns_in_hand = terms.choice(is_running, terms.minus(plays, tripped), NO)
        worths = (space, 2), (bronze, 2), (turns_in_hand, self._two_rolls()), (won, 2 * finish), (is_second, finish)
        total = NO
        for amount, worth in worths:
            total = terms.plus(total, terms.times(amount, fixed(worth)))
        return code.render("$progress", total, every_parameter=True)

    def _two_rolls(self) -> int:
        """Twice the average of the game's own die; a turn in a game without one is taken to gain a space."""
        turn = self._program.policies.turn
        bodies = tuple(action.body for action in (turn, *self._reach.effects(turn).actions))
        dice = [part.domain.range for part in nodes(bodies) if isinstance(part, ir.Draw)]
        return max((die.low + die.high for die in dice if die.type == ir.NUMBER), default=2)

    def _getter(self, name: str, variable: ir.Variable | None, indices: int) -> str:
        code = Code()
        ranges = variable.indices if variable and len(variable.indices) == indices else ()
        at = [code.parameter(Term("", each.low, max(each.high, each.low + 1))) for each in ranges]
        at += [code.parameter(self._values.any_seat) for _ in range(indices - len(at))]
        value = self._values.read(variable, at, code) if variable and len(variable.indices) == indices else NO
        return code.render(f"${_identifier(name)}", value, every_parameter=True)

    def _setter(self, name: str, variable: ir.Variable | None, indices: int) -> str:
        code = Code()
        *at, value = (code.parameter(Term("")) for _ in range(indices + 1))
        if variable and len(variable.indices) == indices:
            self._statements.write(variable, at, value, code, is_effect=False)
        return code.render(f"$set_{_identifier(name)}", None, every_parameter=True)


def _identifier(name: str) -> str:
    return name.replace(" ", "_").replace("-", "_")
