"""The terms and actions that a game declares, as wordings from which to write new lines."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from pathlib import Path

from oracle.engine.evaluation import value_in
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.limits import LimitReached
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.syntax import Node, Source, subtrees
from oracle.language.walking import variables_read
from oracle.language.words import name_of

ME = "me"
_SLOT = re.compile(r"\([^():]*: *([^()]*?) *\)")
_TRACKS, _TURNS = 3, 30
_FIRST_PERSON = {"is": "am", "has": "have"}


@dataclass(frozen=True)
class Term:
    # As it was declared, with `{}` for each slot.
    wording: str
    slots: tuple[ir.Type, ...]
    type: ir.Type
    # Whether it depends on the position.
    varies: bool
    meaning: ir.Definition | ir.Variable

    def said(self, *fillers: str) -> str:
        is_mine = fillers[:1] == (ME,) and self.wording.startswith("{} ")
        words = [word.split("/")[0 if is_mine else -1] for word in self.wording.split()]
        if is_mine:
            words[:2], fillers = ("I", _FIRST_PERSON.get(words[1], words[1])), fillers[1:]
        return re.sub(r"\bme's\b", "my", " ".join(words).format(*fillers))

    def denied(self, *fillers: str) -> str:
        denial, count = re.subn(r"\b(is|am|has|have|can)\b", r"\1 not", self.said(*fillers), count=1)
        if count or not self.wording.startswith("{} ") or "/" not in (verb := self.wording.split()[1]):
            return denial if count else f"not {denial}"
        plain = f"{'do' if fillers[0] == ME else 'does'} not {verb.split('/')[0]}"
        return replace(self, wording=self.wording.replace(verb, plain, 1)).said(*fillers)


class Terms:
    def __init__(self, program: Program) -> None:
        self.program = program
        defined = {name_of(name): each for name, each in program.terms.items()}
        self.all: list[Term] = []
        for wording, key, node in _declared(program):
            if node.data == "definition" and (term := defined.get(key)):
                self.all.append(Term(wording, term.parameters, term.body.type, bool(variables_read(term)), term))
            elif variable := _variable(program, node, wording):
                self.all.append(Term(wording, (ir.RACER,), variable.range.type, True, variable))

    def of(self, type: ir.Type, *slots: ir.Type, varies: bool = True) -> list[Term]:
        return [each for each in self.all if (each.type, each.slots, each.varies) == (type, slots, varies)]

    def telling(self, *slots: ir.Type) -> list[Term]:
        """What can be said of running racers, less what is always so and what another says as well, or denies."""
        found: dict[tuple[bool, ...], Term] = {}
        for term in self.of(ir.TRUTH, *slots):
            cases = (
                (race, racers) for race, running in self._positions for racers in permutations(running, len(slots))
            )
            truths = [_holds(term, race, racers) for race, racers in cases]
            found.setdefault(tuple(each != truths[0] for each in truths), term)
        return [term for truths, term in found.items() if any(truths)]

    @cached_property
    def _positions(self) -> list[tuple[Race, list[int]]]:
        """From a race of blanks on each track, with those who are still running."""
        program, found = self.program, []
        size, space = min(max(3, program.seats[0]), program.seats[-1]), program.variable_named("space")
        for track in program.tracks[:_TRACKS]:
            race = Race.new(program, track, (ir.NO_CARD,) * size)
            interpreter = Interpreter(race, RandomInputs(random.Random(0)), Trace(with_steps=False))
            with suppress(LimitReached):
                interpreter.start()
                for _ in range(_TURNS):
                    if race.over:
                        break
                    running = [at for at in range(size) if 0 <= race.read(space, at) < space.range.high]
                    found.append((race.copy(), running))
                    interpreter.turn()
        return found

    def is_a_space(self, name: str) -> bool:
        """Spaces and distances are both numbers, but only a space has racers on it."""
        on_it = re.compile(rf"\bon (?:the )?{re.escape(name.removeprefix('the '))}\b")
        return any(on_it.search(rule.formal) for rule in self.program.rules)

    def spaces(self, *places: int) -> list[str]:
        """The game's shortest names for these spaces. Below 0 they count back from the finish, which is -1."""
        spaces = range(self.program.variable_named("space").range.high + 1)
        wanted = {spaces[place] for place in places if -place <= len(spaces)}
        named = ((each.wording, each.meaning) for each in self.of(ir.NUMBER, varies=False))
        bodies = ((name, meaning.body) for name, meaning in named if isinstance(meaning, ir.Definition))
        names = [(body.value, name) for name, body in bodies if isinstance(body, ir.Constant) and body.value in wanted]
        return list(dict(sorted(names, key=lambda each: (each[0], -len(each[1])))).values())


def _holds(term: Term, race: Race, racers: tuple[int, ...]) -> bool:
    meaning = term.meaning
    return bool(race.read(meaning, *racers) if isinstance(meaning, ir.Variable) else value_in(race, meaning, *racers))


def _declared(program: Program) -> Iterator[tuple[str, tuple[str, ...], Node]]:
    seen = set()
    for path in dict.fromkeys(rule.place.path for rule in program.rules):
        source = Source(Path(path))
        for node in (
            each for rule in subtrees(source.tree, "rule") for each in subtrees(rule, "definition", "variable")
        ):
            written = source.text(subtrees(node, "pattern")[0])
            key = name_of(re.sub(r"/\w+", "", _SLOT.sub(r"(\1)", written)))
            if (node.data, key) not in seen:
                seen.add((node.data, key))
                yield _SLOT.sub("{}", written), key, node


def _variable(program: Program, node: Node, wording: str) -> ir.Variable | None:
    """One that each racer has, and that lasts beyond the turn."""
    if node.data != "variable" or not wording.startswith("{}") or wording.count("{}") > 1:
        return None
    words = name_of(re.sub(r"/\w+", "", wording))
    own = (each for each in program.variables if each.card == ir.NO_CARD and not (each.per_turn or each.of_series))
    fitting = (each for each in own if [index.type for index in each.indices] == [ir.RACER])
    return next((each for each in fitting if words[-len(name := name_of(each.name)) :] == name), None)
