"""Makes a case of a question that says where all its racers are."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from oracle.ask import clauses as said
from oracle.ask.clauses import Clause, Question, Unread, is_nameless
from oracle.engine.cases import MAX_TURNS, Answer, Case, Entrant
from oracle.engine.tables import memories
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import holdings, of_reaction, of_routine
from oracle.language.program import BLANK, Program
from oracle.language.text import fold
from oracle.language.walking import nodes

_ID_LETTERS = 60
_PLACES = (said.SPACE, said.FINISHED, said.ELIMINATED)


@dataclass(frozen=True)
class Situation:
    """The case holds only the dice and choices that the question gives."""

    question: Question
    case: Case
    # What the case cannot hold, and has to be watched for as it is played.
    watched: tuple[Clause, ...] = ()
    # How many racers at the end of the table were added to make up a race.
    extras: int = 0
    # Whether the question leaves it open whose turn it is, and says enough to tell.
    has_any_player: bool = False

    @property
    def lang(self) -> str:
        return self.question.lang


def case_id(question: str) -> str:
    return "-".join(re.findall(r"\w+", fold(question)))[:_ID_LETTERS].rstrip("-")


def situation(program: Program, question: Question) -> Situation | None:
    asked = question.asked
    if asked and (
        asked.is_negated or asked.verb in (said.PRESENT, said.PLAYS, said.HOLDS, said.CHOOSES, said.DECLINES)
    ):
        raise Unread
    placed = {each.subject for each in question.given if _places(each)}
    racers = {
        name for each in question.clauses for name in (each.racers[:1] if each.verb == said.CHOOSES else each.racers)
    }
    if not placed or not {*racers, *filter(None, [question.about])} <= placed:
        return None
    if not 0 <= question.turns <= MAX_TURNS:
        raise BadInput(f"a question plays at most {MAX_TURNS:,} turns")
    question = _with_blanks(question)
    table = _Table(program)
    watched = [said.as_a_happening(each) for each in question.clauses if each.is_asked or not table.takes(each)]
    if any(each.verb in (said.CHOOSES, said.FINISHED, said.ELIMINATED, said.LOOPS) for each in watched):
        raise Unread
    if (watched and question.turns != 1) or any(
        each.link == "before" and each not in watched for each in question.given
    ):
        raise Unread
    player = table.player or table.roller or question.about
    has_any_player = not player and (bool(watched) or table.has_used_a_verb)
    seated = list(table.racers.values())
    first = list(table.racers).index(player) if player else 0
    extras = _extras(program, seated)
    rollers, dice = tuple(roller for roller, _ in table.dice), tuple(die for _, die in table.dice)
    case = Case(
        case_id(question.text), (*seated[first:], *seated[:first], *extras), question.track, dice, tuple(table.choices),
        question.turns, rollers=rollers, race=question.race,
    )  # fmt: skip
    return Situation(question, case, tuple(watched), len(extras), has_any_player)


def _places(clause: Clause) -> bool:
    is_exact = isinstance(clause.place, int) if clause.verb in (said.SPACE, said.ROLLS) else clause.verb in _PLACES
    return is_exact and not clause.is_negated


def _free_blanks(taken: list[str]) -> list[str]:
    blanks = (BLANK, *(f"{BLANK} {number}" for number in range(2, 2 * len(taken) + 20)))
    return [each for each in blanks if each not in taken]


def _with_blanks(question: Question) -> Question:
    """A racer with no name has no power."""
    blanks = zip(filter(is_nameless, question.racers), _free_blanks(question.racers), strict=False)
    names: dict[str | None, str | None] = {name: blank for name, blank in blanks}  # noqa: C416
    clauses = (
        replace(each, subject=names.get(each.subject, each.subject), object=names.get(each.object, each.object))
        for each in question.clauses
    )
    return replace(question, clauses=tuple(clauses), about=names.get(question.about, question.about))


def _extras(program: Program, seated: list[Entrant]) -> list[Entrant]:
    """Racers with no power, on Start. Where every card always races, they are the other cards."""
    taken = [each.card for each in seated]
    cards = [card.name for card in program.cards if card.name not in taken and len(program.cards) == program.seats[0]]
    return [Entrant(name, 0) for name in [*cards, *_free_blanks(taken)][: max(program.seats[0] - len(seated), 0)]]


@dataclass
class _Table:
    """Gathers a position, clause by clause. Racers sit in the order in which they are first named."""

    program: Program
    racers: dict[str, Entrant] = field(default_factory=dict)
    placed: set[str] = field(default_factory=set)
    dice: list[tuple[str, int]] = field(default_factory=list)
    choices: list[tuple[str, Answer]] = field(default_factory=list)
    player: str | None = None
    roller: str | None = None
    has_used_a_verb: bool = False

    def takes(self, clause: Clause) -> bool:
        """Whether a case can hold all that it says."""
        if not (name := clause.subject):
            return False
        verb, _ = clause.verb, self.racers.setdefault(name, Entrant(name, None))
        if _places(clause):
            finish = self.program.variable_named("space").range.high
            self._put(
                name, clause.place if isinstance(clause.place, int) else finish if verb == said.FINISHED else None
            )
        elif clause.place is not None:
            return False
        if clause.comparison != "exactly" or clause.times or clause.origin is not None:
            return False
        if verb.kind == "power" or verb in (said.ACCEPTS, said.DECLINES, said.CHOOSES):
            return self._chooses(name, clause)
        if (clause.is_negated and verb not in (said.TRIPPED, said.UPRIGHT)) or clause.target is not None:
            return False
        return verb in (*_PLACES, said.PRESENT) or self._states(name, clause)

    def _put(self, name: str, at: int | None) -> None:
        if name in self.placed and at != self.racers[name].at:
            hint = f"; call the second one `{BLANK} 2`" if name == BLANK else ""
            raise BadInput(f"the question puts {name} in two places{hint}")
        self.placed.add(name)
        self.racers[name] = replace(self.racers[name], at=at)

    def _states(self, name: str, clause: Clause) -> bool:
        verb, racer = clause.verb, self.racers[name]
        if verb in (said.TRIPPED, said.UPRIGHT):
            self.racers[name] = replace(racer, tripped=(verb == said.TRIPPED) != clause.is_negated)
        elif verb == said.BRONZE:
            self.racers[name] = replace(racer, bronze=clause.amounts[0])
        elif verb == said.PLAYS:
            self.player = self.player or name
        elif verb in (said.ROLLS, said.REROLLS):
            self.roller = self.roller or name
            self.choices += [(name, True)] * (verb == said.REROLLS)
            self.dice += ((name, die) for die in clause.amounts)
        elif verb == said.HOLDS and borrows_in_turns(self.program, name):
            self.choices.append((name, clause.object or ""))
        elif verb == said.HOLDS:
            self.racers[name] = replace(racer, memory=racer.memory | {borrowed_power(self.program).name: clause.object})
        elif verb.kind == "variable":
            value = clause.object or (clause.amounts[0] if clause.amounts else True)
            self.racers[name] = replace(racer, memory=racer.memory | {memory_of(self.program, clause)[0]: value})
        else:
            return False
        return True

    def _chooses(self, name: str, clause: Clause) -> bool:
        numbers = (*clause.amounts, *[clause.target] * (clause.target is not None))
        if clause.verb.kind == "power":
            cards = [self.program.card_named(each) for each in clause.verb.name.split("\n") if each]
            code = list(nodes(tuple(each.body for each in self.program.reactions if each.clause.rule.card in cards)))
            picks = {each.domain.range.type for each in code if isinstance(each, ir.Choose)}
            if not (picks or any(isinstance(each, ir.May) for each in code)) or (numbers and ir.NUMBER not in picks):
                return False
            if clause.object and (ir.RACER not in picks or clause.is_negated):
                return False
            self.has_used_a_verb = True
        elif (numbers or clause.object) and (clause.is_negated or clause.verb != said.CHOOSES):
            return False
        is_taken = (clause.verb != said.DECLINES) != clause.is_negated
        self.choices.append((name, clause.object or (numbers[0] if numbers else is_taken)))  # type: ignore[arg-type]
        return True


def borrows_in_turns(program: Program, name: str) -> bool:
    """Then the position decides which power it has, whatever it is said to have."""
    card, raised = (
        ir.NO_CARD if is_nameless(name) else program.card_named(name),
        of_routine(program.policies.turn).raises,
    )
    own = (each for each in program.reactions if each.clause.rule.card == card and (each.event, each.mode) in raised)
    return card != ir.NO_CARD and any(holdings(program) & of_reaction(each, program).writes for each in own)


def borrowed_power(program: Program) -> ir.Variable:
    for variable in program.variables:
        if variable in holdings(program) and variable.range.type == ir.CARD and len(variable.indices) == 1:
            return variable
    raise Unread


def memory_of(program: Program, clause: Clause) -> tuple[str, ir.Variable]:
    """With the name that a case has for it. It may be another card's, whose power the racer has."""
    card = ir.NO_CARD if is_nameless(clause.subject or "?") else program.card_named(clause.subject or "")
    found = [each for each in memories(program, card).items() if each[1].name == clause.verb.name]
    if not found:
        raise Unread
    return min(found, key=lambda each: len(each[0]))
