"""From the words of a question to what it can mean: who each pronoun is, and whether it gives a whole position."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from oracle.ask import clauses as said
from oracle.ask.clauses import ITSELF, ME, PRONOUN, Clause, Question, Unread, is_nameless
from oracle.ask.lexicon import Lexicon, lexicon_of
from oracle.ask.parsing import Draft, Parser
from oracle.ask.positions import Situation, borrows_in_turns, situation
from oracle.ask.vocabulary import languages
from oracle.ask.words import Word, as_typed, words_of
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import is_a_borrower
from oracle.language.program import Program
from oracle.language.text import name_key
from oracle.language.walking import nodes
from oracle.wording.index import stop_words

_MOST_READINGS = 24


def language_of(program: Program, text: str) -> str:
    """By its verbs and little words. Names decide only where those do not."""
    keys, whole = [each.key for each in words_of(text)], name_key(text)
    spoken = {*languages(program.folder), *(lang for rule in program.rules for lang in rule.texts)}

    def votes(lang: str) -> tuple[int, int, bool]:
        own = stop_words(lang) | lexicon_of(program, lang).known.keys()
        names = (card.names.get(lang, card.name) for card in program.cards)
        return sum(key in own for key in keys), sum(name_key(each) in whole for each in names), lang == "en"

    return max(sorted(spoken), key=votes)


class Reader:
    def __init__(self, program: Program, text: str) -> None:
        self.program, self.text = program, as_typed(text)
        self.lang = language_of(program, self.text)
        self.lexicon: Lexicon = lexicon_of(program, self.lang)
        self.mended: list[tuple[str, str]] = []
        # Why there is no reading, so far.
        self.problem = Unread()

    def readings(self) -> Iterator[Situation | Question]:
        """The likeliest first."""
        words = self.lexicon.words(self.text)
        yield from self._of(words, declared=False)
        yield from self._of(words, declared=True)
        from oracle.ask.spelling import mended

        words, self.mended = mended(self.lexicon, words)
        yield from self._of(words, declared=True) if self.mended else ()

    def _of(self, words: Sequence[Word], *, declared: bool) -> Iterator[Situation | Question]:
        parser = Parser(self.lexicon, words, declared=declared)
        for draft in islice(parser.readings(), _MOST_READINGS):
            try:
                question = self._question(draft)
                yield situation(self.program, question) or inquiry(self.program, question)
            except Unread as problem:
                self.problem = problem if self.problem.reason.startswith("unread") else self.problem
        if parser.reached < len(words) and self.problem.reason.startswith("unread"):
            self.problem = Unread("unread at", word=words[parser.reached].text)
        elif self.problem.reason == "unread at":
            self.problem = Unread()

    def _question(self, draft: Draft) -> Question:
        clauses, about = _resolved(draft)
        if not clauses and not about:
            raise Unread
        if draft.beside_me and not draft.me and _minds_only_itself(self.program, draft.beside_me):
            raise Unread("whose card", card=draft.beside_me)
        if not all(_may_be_said(self.program, each, clauses, draft.ask) for each in clauses):
            raise Unread
        ask, race = draft.ask or "what", draft.race
        if len(clauses) > 1 and all(each.verb == said.PRESENT for each in clauses) and ask in ("what", "how"):
            ask = "pair"
        elif ask == "how":
            raise Unread
        if race == -1:
            race = variable.range.high if (variable := self.program.variable_if_any("race number")) else 1
        if race is not None and race < 1:
            raise BadInput("a question counts races from 1")
        has_a_pronoun = any(is_nameless(name) for each in draft.clauses for name in each.racers)
        return Question(
            self.text, self.lang, ask, clauses, about, draft.track, draft.turns, race, draft.is_closed,  # type: ignore[arg-type]
            tuple(self.mended), draft.is_inferred or has_a_pronoun or bool(self.mended),
        )  # fmt: skip


def _minds_only_itself(program: Program, name: str) -> bool:
    card, me = program.card_named(name), ir.Operation(ir.RACER, ir.Op.ME)
    is_me = ir.Operation(ir.TRUTH, ir.Op.EQUAL, (ir.Local(ir.RACER, 0), me))
    is_another = ir.Operation(ir.TRUTH, ir.Op.NOT, (is_me,))
    guards = [list(nodes(each.guard)) for each in program.reactions if each.clause.rule.card == card]
    return all(is_me in guard and is_another not in guard for guard in guards)


def _may_be_said(program: Program, clause: Clause, clauses: Sequence[Clause], ask: str) -> bool:
    """A card's verb has its everyday sense when it is said of a card that cannot have that power."""
    names = clause.verb.name.split("\n") if clause.verb.kind == "power" and clause.verb.name else []
    if not names or is_nameless(subject := clause.subject or "?"):
        return True

    def borrows(name: str) -> bool:
        return (card := program.card_named(name)) != ir.NO_CARD and is_a_borrower(program, program.cards[card])

    if subject in names:
        # Such a card acts only as its power changes, and "does it copy" is about all the time between.
        return not (clause.is_asked and ask == "does" and borrows_in_turns(program, subject))
    is_lent = any(each.verb == said.HOLDS and each.subject == subject and each.object in names for each in clauses)
    return is_lent or (borrows(subject) and not any(map(borrows, names)))


def _resolved(draft: Draft) -> tuple[tuple[Clause, ...], str | None]:
    """A pronoun must leave no doubt, except that in a position it goes on about the racer who was named last."""
    is_placed = any(each.verb == said.SPACE and not each.is_asked for each in draft.clauses)

    def known(name: str | None) -> str | None:
        return draft.me if name == ME and draft.me else name

    clauses = [replace(each, subject=known(each.subject), object=known(each.object)) for each in draft.clauses]
    acting = [name for each in clauses if each.verb != said.PRESENT for name in each.racers]
    everyone = [*acting, *filter(None, [known(draft.about)])] or [each.subject or "" for each in clauses]

    def meant(other: str | None) -> str:
        candidates = set(everyone) - {PRONOUN, ITSELF, ME, draft.me, other}
        if len(candidates) != 1:
            raise Unread("ambiguous") if candidates else Unread()
        return candidates.pop()

    previous: str | None = None
    has_a_die = any(each.verb == said.ROLLS for each in clauses) and len(set(everyone) - {PRONOUN}) == 1
    for at, clause in enumerate(clauses):
        if clause.subject == PRONOUN:
            goes_on = is_placed and previous not in (None, ME, clause.object)
            clause = replace(clause, subject=previous if goes_on else meant(clause.object))
        if clause.object == ITSELF:
            clause = replace(clause, object=clause.subject)
        elif (
            clause.object == PRONOUN
            and clause.verb.kind == "power"
            and not clause.is_asked
            and (is_placed or has_a_die)
        ):
            # "I roll a 5 and double it."
            clause = replace(clause, object=None)
        elif clause.object == PRONOUN:
            clause = replace(clause, object=meant(clause.subject))
        if ITSELF in clause.racers or (clause.verb == said.HOLDS and is_nameless(clause.object or "?")):
            raise Unread
        clauses[at], previous = clause, clause.subject or clause.object
    about = known(draft.about)
    if about == PRONOUN:
        rollers = [each.subject for each in clauses if each.verb == said.ROLLS]
        about = rollers[-1] if is_placed and rollers else meant(None)
    return tuple(clauses), about


def inquiry(program: Program, question: Question) -> Question:
    """With no whole position, what a case would have held is watched for like all else."""
    clauses = list(dict.fromkeys(map(said.as_a_happening, question.clauses)))
    asked, events = question.asked, [each for each in clauses if not (each.is_a_state or each.is_asked)]
    if question.turns != 1 or any(each.verb in (said.CHOOSES, said.FINISHED, said.ELIMINATED) for each in clauses):
        raise Unread
    if any(each.verb == said.HOLDS and borrows_in_turns(program, each.subject or "") for each in clauses):
        raise Unread
    names = [name for name in question.racers if not is_nameless(name)]
    if len(question.racers) > program.seats[-1]:
        raise BadInput(f"a race has at most {program.seats[-1]} racers, and the question has {len(question.racers)}")
    if asked and question.ask == "does" and not events and (asked.is_a_state or not (names or question.given)):
        raise Unread
    if question.ask == "pair" and len(names) != 2:
        raise Unread
    if question.ask in ("what", "next") and all(each.verb == said.PRESENT for each in clauses):
        raise Unread
    is_told = any(each.verb == said.PLAYS for each in clauses) or any(not each.is_negated for each in events)
    if not is_told and (events or not asked) and question.ask != "pair":
        # Nothing says whose turn it is, and only one racer's turn can be meant.
        spoken_of = [each.racers[0] for each in (*events, *clauses) if each.verb != said.PRESENT]
        clauses.append(Clause(said.PLAYS, question.about if question.about and not events else spoken_of[0]))
    return replace(question, clauses=tuple(clauses))


def read_question(program: Program, text: str) -> Situation | Question:
    """Its likeliest reading."""
    reader = Reader(program, text)
    with suppress(StopIteration):
        return next(reader.readings())
    raise reader.problem
