"""What a typed question asks: a turn from a position, or whether and how something can happen."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from lark import Token, Tree

from oracle.ask.lexicon import Lexicon, as_typed
from oracle.ask.parsing import Parsed, Stuck, parse
from oracle.engine.cases import MAX_TURNS, Answer, Case, Entrant
from oracle.language.errors import BadInput
from oracle.language.program import BLANK, Program
from oracle.language.text import fold

MAX_LETTERS = 2000
ANYONE = ""

_ID_LETTERS = 60


@dataclass(frozen=True)
class Situation:
    """The case holds only the dice and choices that the question gives."""

    text: str
    lang: str
    case: Case


@dataclass(frozen=True)
class Inquiry:
    text: str
    lang: str
    subject: str
    # The rules that the verb can mean.
    happenings: tuple[str, ...]
    # A card's name, ANYONE, or None if the question names no second racer.
    other: str | None = None
    # Whether it asks if it can happen, rather than how.
    whether: bool = False
    turn: Literal["own", "other", "any"] = "any"
    track: str | None = None
    company: tuple[str, ...] = ()


def case_id(question: str) -> str:
    return "-".join(re.findall(r"\w+", fold(question)))[:_ID_LETTERS].rstrip("-")


def read_question(program: Program, text: str) -> Situation | Inquiry:
    text = as_typed(text)
    if len(text) > MAX_LETTERS:
        raise BadInput(f"a question has at most {MAX_LETTERS:,} letters")
    lexicon = Lexicon(program)
    result = parse(lexicon, text)
    if isinstance(result, Stuck):
        raise _refusal(program, lexicon, text, result)
    return _meaning(program, text, result)


def _meaning(program: Program, text: str, parsed: Parsed) -> Situation | Inquiry:
    if parsed.tree.data == "inquiry":
        return _inquiry(text, parsed)
    table = _Table(program)
    for clause in _trees(parsed.tree):
        table.read(clause)
    return Situation(text, parsed.lang, table.case(case_id(text)))


def _refusal(program: Program, lexicon: Lexicon, text: str, stuck: Stuck) -> BadInput:
    from oracle.ask.mending import nearest_question

    def makes_sense(parsed: Parsed) -> bool:
        try:
            _meaning(program, text, parsed)
        except BadInput:
            return False
        return True

    problem = f"the question cannot be read at `{stuck.word.text}`" if stuck.word else "the question ends too soon"
    if nearest := nearest_question(lexicon, text, makes_sense):
        return BadInput(f'{problem}; the nearest one that can be read is:\n  "{nearest}"')
    named = [sense.wording for sense in lexicon if sense.kind == "RACER" and fold(sense.wording) in fold(text)]
    one, other = [*dict.fromkeys([*named, *(card.name for card in program.cards), BLANK, f"{BLANK} 2"])][:2]
    on, rolls, verb = (lexicon.usual(kind, stuck.lang) for kind in ("ON", "ROLLS", "HAPPENING"))
    forms = f'"{one} {on} 2, {other} {on} 4; {one} {rolls} 3"', f'"{one} {verb} {other}"'
    return BadInput("\n  ".join([f"{problem}; a question looks like one of these:", *forms]))


def _trees(tree: Tree[Token]) -> list[Tree[Token]]:
    return [child for child in tree.children if isinstance(child, Tree)]


def _value(token: Token) -> Answer:
    return int(token.value[0].value) if token.type == "NUMBER" else 0 if token.type == "START" else token.value[0].value


def _values(tree: Tree[Token]) -> list[Answer]:
    return [_value(child) for child in tree.children if isinstance(child, Token)]


def _inquiry(text: str, parsed: Parsed) -> Inquiry:
    can, subject, can_too, verb, other = parsed.tree.children[:5]
    assert isinstance(subject, Token) and isinstance(verb, Token)
    happenings = tuple(sense.value for sense in verb.value)
    inquiry = Inquiry(text, parsed.lang, str(_value(subject)), happenings, whether=bool(can or can_too))
    if isinstance(other, Token):
        inquiry = replace(inquiry, other=ANYONE if other.type == "ANYONE" else str(_value(other)))
    for part in _trees(parsed.tree):
        if part.data == "track":
            inquiry = replace(inquiry, track=str(_values(part)[0]))
        elif part.data in ("own_turn", "other_turn"):
            inquiry = replace(inquiry, turn="own" if part.data == "own_turn" else "other")
        else:
            inquiry = replace(inquiry, company=(*inquiry.company, str(_values(part)[0])))
    return inquiry


@dataclass
class _Table:
    """Gathers a position, clause by clause. Racers sit in the order in which they are first named."""

    program: Program
    racers: dict[str, Entrant] = field(default_factory=dict)
    placed: set[str] = field(default_factory=set)
    dice: list[tuple[str, int]] = field(default_factory=list)
    choices: list[tuple[str, Answer]] = field(default_factory=list)
    track: str | None = None
    turns: int = 1
    race: int | None = None
    player: str | None = None
    roller: str | None = None
    subjects: list[str] = field(default_factory=list)
    last_fact: str = ""

    def read(self, clause: Tree[Token]) -> None:
        values = _values(clause)
        if clause.data == "about":
            for name in map(str, values):
                self.subjects = [name] if self.last_fact else [*self.subjects, name]
                self.racers.setdefault(name, Entrant(name, None))
                self.last_fact = ""
            if not self.subjects:
                raise BadInput("the question has to begin with a racer's name")
            for fact in _trees(clause):
                for name in self.subjects:
                    self._fact(name, str(fact.data), _values(fact))
                self.last_fact = str(fact.data)
        elif clause.data == "dice":
            if self.last_fact not in ("rolls", "rerolls"):
                raise BadInput(f"the question does not say what {values[0]} is: a space, or a roll")
            self.dice += ((name, int(value)) for name in self.subjects for value in values)
        elif clause.data == "track":
            self.track = str(values[0])
        elif clause.data == "race":
            self.race = int(values[0])
            if self.race < 1:
                raise BadInput("races count from 1")
        else:
            self.turns = int(values[0])
            if not 0 <= self.turns <= MAX_TURNS:
                raise BadInput(f"a question plays at most {MAX_TURNS:,} turns")

    def _fact(self, name: str, fact: str, values: list[Answer]) -> None:
        racer = self.racers[name]
        if fact in ("space", "finished", "eliminated"):
            finish = self.program.variable_named("space").range.high
            at = int(values[0]) if values else finish if fact == "finished" else None
            if name in self.placed and at != racer.at:
                hint = f"; call the second one `{BLANK} 2`" if name == BLANK else ""
                raise BadInput(f"the question puts {name} in two places{hint}")
            self.placed.add(name)
            self.racers[name] = replace(racer, at=at)
        elif fact in ("tripped", "upright"):
            self.racers[name] = replace(racer, tripped=fact == "tripped")
        elif fact == "bronze":
            self.racers[name] = replace(racer, bronze=int(values[0]))
        elif fact == "plays":
            self.player = self.player or name
        elif fact in ("rolls", "rerolls"):
            self.roller = self.roller or name
            self.choices += [(name, True)] * (fact == "rerolls")
            self.dice += ((name, int(value)) for value in values)
        else:
            self.choices.append((name, values[0] if values else fact == "accepts"))

    def case(self, name: str) -> Case:
        for racer in self.racers:
            if racer not in self.placed:
                raise BadInput(f"the question does not say where {racer} is; add something like `{racer} on 4`")
        racers = list(self.racers.values())
        first = list(self.racers).index(player) if (player := self.player or self.roller) else 0
        seated = [*racers[first:], *racers[:first]]
        rollers, dice = tuple(roller for roller, _ in self.dice), tuple(die for _, die in self.dice)
        return Case(
            name, tuple(seated), self.track, dice, tuple(self.choices), self.turns, rollers=rollers, race=self.race
        )
