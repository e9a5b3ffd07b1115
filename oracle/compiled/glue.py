"""The functions through which the hand-written parts of a module reach a game's state and rules.

A game that lacks a variable that they name reads it as 0 and never stores it.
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
from oracle.language.program import MOST_PLAYERS
from oracle.language.series import allies, standing

RACE_NUMBER = "race number"
_READ = (("space", 1), ("tripped", 1), ("bronze", 1), ("active racer", 0), ("winner", 0), ("runner-up", 0))
_READ_OF_THE_SERIES = (
    "field size",
    "entrant in",
    "coming track",
    "game cannot be played",
    "has won game",
)
_ANY_CHAIR = Term("", 1, MOST_PLAYERS)


class Glue:
    def __init__(self, statements: Statements) -> None:
        self._statements, self._values = statements, statements.expressions
        self._reach, self._memory = statements.reach, statements.memory
        self._program = self._reach.program

    def functions(self) -> Iterator[str]:
        yield from (self._perform(), self._find_holders(), self._copy_state())
        yield from (*self._resets(), *self._series(), *self._players())
        if self._reach.scope.is_traced:
            yield from self._queries()
        yield self._getter("card", self._memory.cards, 1)
        yield self._setter("card", self._memory.cards, 1)
        for name, indices in _READ:
            yield self._getter(name, self._program.variable_if_any(name), indices)
        for name, indices in (("space", 1), ("tripped", 1), ("active racer", 0)):
            yield self._setter(name, self._program.variable_if_any(name), indices)

    def _perform(self) -> str:
        """Plays a phase. Unless that halts, it then forgets what lasts for a turn."""
        code = Code()
        phase = code.parameter(terms.ANY_NUMBER)
        for number, action in enumerate(self._reach.phases):
            function = self._statements.function(action, NOBODY, (), grouped=False)
            with code.when(terms.equal(phase, fixed(number))):
                code.do(f"(drop (call {function.name}))")
        with code.when("(i32.eq (global.get $status) (global.get $DONE))"):
            copy(code, NO, fixed(self._memory.regions["initial"].start), self._memory.per_turn_bytes)
            if any(variable.per_turn for variable in self._reach.power_sources):
                code.do("(call $find_holders)")
        return code.render("$perform", None, every_parameter=True)

    def _find_holders(self) -> str:
        code, holders = Code(), self._memory.holders
        for address in holders[::16]:
            code.do(f"(v128.store offset={address} {NO} (v128.const i64x2 0 0))")
        muted = Term("(global.get $muted)") if self._reach.scope.is_watched else NO
        with self._values.each(terms.without(self._values.seated, muted), code) as racer:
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

    def _resets(self) -> Iterator[str]:
        """`$clear` forgets all that is not kept between races, and `$reopen` what has happened since the seating."""
        memory, seated = self._memory, self._program.variable_named("active racer")
        passing = [variable for variable in memory.cells if not variable.is_kept]
        changing = self._reach.written_in_a_race - {seated}
        raced = [variable for variable in passing if variable in changing and not variable.of_series]
        for name, variables in (("$clear", passing), ("$reopen", raced)):
            code = Code()
            for variable in variables:
                cells = memory.cells[variable]
                initial = fixed(memory.regions["initial"].start + cells.address)
                if cells.bytes > cells.width:
                    copy(code, fixed(cells.address), initial, aligned(cells.bytes))
                elif cells.bytes:
                    code.do(f"({cells.store} {NO} {fixed(variable.initial)})")
            if variables is raced:
                code.do("(call $find_holders)")
            yield code.render(name, None)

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

    def _players(self) -> Iterator[str]:
        program = self._program
        for name, definition in (("$standing", standing(program)), ("$allies", allies(program))):
            code = Code()
            decider = code.parameter(self._values.any(program.policies.decider_type))
            yield code.render(name, self._values.policy(definition, code, decider), every_parameter=True)
        # Of a racer's powers, the last that it has come by.
        code, latest = Code(), fixed(ir.NO_CARD)
        racer = code.parameter(self._values.any_seat)
        for power in program.policies.powers:
            card = self._values.policy(power, code, racer)
            latest = terms.choice(terms.less(card, NO), latest, card)
        yield code.render("$power_of", latest, every_parameter=True)

    def _queries(self) -> Iterator[str]:
        """What a page asks of a position: `player`, who is to move, and `law 0` and on, whether it is legal."""
        player = self._program.policies.player
        queries = {f"law {at}": law.always for at, law in enumerate(self._program.laws)}
        for name, definitions in (queries | ({"player": (player,)} if player else {})).items():
            code = Code()
            value = reduce(terms.both, [self._values.policy(each, code) for each in definitions])
            yield code.render(f"$query_{_identifier(name)}", value)
            yield f'(export "{name}" (func $query_{_identifier(name)}))'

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
