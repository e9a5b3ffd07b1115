"""The order of the book, its terms and its chosen examples, from the game's `book.toml` if it has one."""

from __future__ import annotations

import re
from dataclasses import dataclass

from oracle.book.arrangement import Arrangement
from oracle.book.language import Language
from oracle.book.sources import slug
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.program import Program
from oracle.language.text import fold, name_key
from oracle.wording.tables import items

# Among a chapter's rules, this word stands for the drawings of the tracks.
TRACKS = "tracks"
# Among the rules that show examples, this one stands for the first page.
OPENING = "opening"
_CITED = re.compile(r"\{([^{}]*)\}\s*$")


@dataclass(frozen=True)
class Chapter:
    slug: str
    title: str
    rules: tuple[ir.Rule, ...]
    has_tracks: bool = False

    @property
    def is_formal(self) -> bool:
        """It tells a player nothing."""
        return not self.has_tracks and all(map(only_words, self.rules))


@dataclass(frozen=True)
class Lesson:
    """A step of the first race, and the rules that it sums up."""

    title: str
    text: str
    rules: tuple[ir.Rule, ...]


@dataclass(frozen=True)
class Term:
    slug: str
    # The headword comes first.
    forms: tuple[str, ...]
    rule: ir.Rule


def _in_order(rule: ir.Rule) -> tuple[bool, list[int]]:
    return not rule.number, [int(part) for part in rule.number.split(".") if part]


def only_words(rule: ir.Rule) -> bool:
    return not rule.number and rule.basis == ("convention",)


class Contents:
    def __init__(self, program: Program, arrangement: Arrangement, language: Language) -> None:
        self.file, tables = arrangement.file, arrangement.tables
        self.rules = sorted(program.rules, key=_in_order)
        self.chapters = self._chapters(tables["chapters"], language)
        terms = [
            Term(slug(forms.split("/")[0]), tuple(language.entry("terms", forms, forms).split("/")), self._named(rule))
            for forms, rule in tables["terms"].items()
        ]
        stated = (rule for rule in self.rules if not only_words(rule))
        terms = terms or [Term(slug(rule.name), (language.name(rule),), rule) for rule in stated]
        self.terms = sorted({term.slug: term for term in terms}.values(), key=lambda term: fold(term.forms[0]))
        chosen = dict(tables["examples"])
        self.opening_examples = items(chosen.pop(OPENING, ""))
        self.examples = {self._named(rule): items(cases) for rule, cases in chosen.items()}
        self.opening = [self._lesson(title, text, language) for title, text in tables["opening"].items()]

    def _lesson(self, title: str, english: str, language: Language) -> Lesson:
        cited = match[1] if (match := _CITED.search(english)) else ""
        text = language.entry("opening", title, _CITED.sub("", english).strip())
        return Lesson(language.entry("chapters", title, title), text, tuple(map(self._named, items(cited))))

    def _chapters(self, table: dict[str, str], language: Language) -> list[Chapter]:
        """A rule goes to the chapter that names it, else to the one that names its section, else to the end."""
        entries = {entry: title for title, text in table.items() for entry in items(text)}
        sections = {rule.number.split(".")[0] for rule in self.rules}
        homes = {self._named(entry): title for entry, title in entries.items() if entry not in (TRACKS, *sections)}
        formal = tuple(rule for rule in self.rules if only_words(rule) and rule not in homes)
        for rule in self.rules:
            homes.setdefault(rule, entries.get(rule.number.split(".")[0], ""))
        chapters = []
        for number, title in enumerate((*table, "")):
            rules = tuple(rule for rule in self.rules if homes[rule] == title and rule not in formal)
            shown = language.entry("chapters", title, title) if title else language.say("more" if table else "rules")
            has_tracks = entries.get(TRACKS, "") == title
            if rules or has_tracks:
                chapters.append(Chapter(f"{number + 1}-{slug(title or 'rules')}", shown, rules, has_tracks))
        return chapters + [Chapter("formal-words", language.say("ways of speaking"), formal)] * bool(formal)

    def rule(self, name: str) -> ir.Rule:
        """By its number, or by its name in any language."""
        for rule in self.rules:
            if name in (rule.number, slug(rule.name)) or name_key(name) in map(
                name_key, (rule.name, *rule.names.values())
            ):
                return rule
        raise BadInput(unknown("rule", name, [rule.name for rule in self.rules]))

    def _named(self, name: str) -> ir.Rule:
        try:
            return self.rule(name)
        except BadInput as error:
            raise BadInput(f"{self.file}: {error}") from None

    def term(self, word: str) -> Term:
        for term in self.terms:
            if name_key(word) in map(name_key, (term.slug, *term.forms)):
                return term
        raise BadInput(unknown("term", word, [term.forms[0] for term in self.terms]))
