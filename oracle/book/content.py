"""Everything that one book is made from. The slow parts are worked out when they are first asked for."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from oracle.book import proofs
from oracle.book.arrangement import Arrangement
from oracle.book.boards import Boards
from oracle.book.contents import Contents, only_words
from oracle.book.examples import Example, Examples, case_files, played_cases
from oracle.book.language import ENGLISH, Language
from oracle.book.pairs import Pairs, searched_pairs
from oracle.book.sources import Request, Sources, slug
from oracle.book.strength import Strengths, strengths
from oracle.book.table_fields import table_fields
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import BLANK, Program
from oracle.language.syntax import tokens
from oracle.language.text import fold, name_key
from oracle.wording.catalogues import Translator


class Book:
    def __init__(self, request: Request, progress: proofs.Progress = lambda what, done, total: None) -> None:
        self.request, self.progress = request, progress
        self.program = request.program
        self.sources = Sources(request)
        self.arrangement = Arrangement(self.program.folder)
        folders = dict.fromkeys(path.parent for path in self.sources.paths)
        self.language = Language(request.lang, folders, self.arrangement)

    @property
    def title(self) -> str:
        return self.sources.game.labels.names.get(self.language.code, self.program.name)

    @cached_property
    def editions(self) -> dict[str, Program]:
        """An expansion may be written for one edition, and the others are then left out."""
        programs = {self.program.edition: self.program}
        for edition in self.program.editions:
            with suppress(BadInput):
                programs[edition] = programs.get(edition) or replace(self.request, edition=edition).program
        return programs

    @cached_property
    def cards(self) -> list[ir.Rule]:
        return sorted(self.program.cards, key=lambda card: fold(self.language.name(card)))

    @cached_property
    def twists(self) -> list[ir.Rule]:
        return sorted(self.program.twists, key=lambda twist: fold(self.language.name(twist)))

    def house_rules(self, program: Program) -> list[ir.Rule]:
        """Its twists, then the other rules that `--with` brings or amends."""
        added = (rule for rule in program.rules if self.sources.is_added(rule) and not rule.is_twist)
        return [*program.twists, *(rule for rule in added if not only_words(rule))]

    def card(self, name: str) -> ir.Rule:
        for card in self.program.cards:
            if slug(card.name) == name:
                return card
        if (index := self.program.card_named(name)) == ir.NO_CARD:
            raise BadInput(f"`{name}` is a racer with no card")
        return self.program.cards[index]

    @cached_property
    def names(self) -> dict[str, str]:
        """What each card, rule and track is called in the book's language."""
        named = (*self.program.rules, *(track.rule for track in self.program.tracks), *self.program.cards)
        return {rule.name: self.language.name(rule) for rule in named}

    @cached_property
    def _translator(self) -> Translator:
        editions = {each: self.language.option(each) for each in self.program.editions}
        return self.language.translator(editions | self.names | {BLANK: self.language.say("blank")})

    def verifier_says(self, message: str) -> str:
        return self.language.mended(self._translator(message))

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.program, self.arrangement, self.language)

    @cached_property
    def boards(self) -> Boards:
        return Boards(self.program, self.arrangement, self.language)

    def has(self, part: str) -> bool:
        """A part is there if it has something to say, and `book.toml` does not leave it out."""
        program = self.program
        rules = (*program.rules, *program.cards, *(track.rule for track in program.tracks))
        if part == "assumptions" and not any({ir.ASSUMED, "reading"} & set(rule.basis) for rule in rules):
            return False
        if part == "first-race":
            return bool(self.contents.opening)
        return self.arrangement.wants(part)

    def notes(self, rule: ir.Rule) -> list[str]:
        """Those of a rule that is borrowed from another game speak of that game."""
        return [] if self.sources.parts(rule)[-1].source.is_assumed else self.language.notes(rule)

    @cached_property
    def cases(self) -> list[Example]:
        twists = (twist for program in self.editions.values() for twist in program.twists)
        added = dict.fromkeys(twist.name for twist in twists if self.sources.is_added(twist))
        return list(played_cases(self.request, self.editions, tuple(added)))

    @cached_property
    def checks(self) -> list[proofs.Check]:
        return proofs.checks(self.request, self.progress) if self.request.with_proofs else []

    @cached_property
    def examples(self) -> Examples:
        return Examples(self.program, self.cases, (finding for check in self.checks for finding in check.findings))

    @cached_property
    def pairs(self) -> Pairs:
        """Each pair of cards that was searched, with its turn if one was found."""
        is_wanted = self.request.with_proofs and self.has("interactions")
        return searched_pairs(self.program, self.sources, self.progress) if is_wanted else {}

    def examples_of(self, rule: ir.Rule) -> list[Example]:
        if rule in self.contents.examples:
            return self.chosen_examples(self.contents.examples[rule])
        examples = self.examples
        found = examples.written_for(rule) or examples.citing(rule, is_added=self.sources.is_added(rule))
        return found or (examples.at_work(rule) if rule in self.house_rules(self.program) else [])

    def chosen_examples(self, names: Sequence[str]) -> list[Example]:
        try:
            return [self.examples.named(name) for name in names if self._is_in_force(name)]
        except BadInput as error:
            raise BadInput(f"{self.contents.file}: {error}") from None

    def _is_in_force(self, case: str) -> bool:
        """Cases are left out that a switched reading changes, or whose edition an expansion rules out."""
        is_usual = not self.request.readings and len(self.editions) >= len(self.program.editions)
        return is_usual or any(example.case.id == case for example in self.cases)

    @cached_property
    def meaning(self) -> str:
        blocks = (self.sources.game, *self.sources.blocks("rule", "card", "track", "edition", "reading"))
        return proofs.digest(proofs.code_digest("wording/*.py", "book/*.py"), proofs.meaning(self.program, blocks))

    @cached_property
    def strengths(self) -> Strengths:
        if not self.has("strength"):
            return Strengths(0, {})
        return proofs.remembered(f"strengths {self.meaning}", lambda: strengths(self.program))

    @cached_property
    def files(self) -> list[Path]:
        """All that it was read from."""
        catalogues = (file.with_name(f"plain.{self.language.code}.toml") for file in self.language.files)
        tables = (path for path in (self.contents.file, *self.language.files, *catalogues) if path.is_file())
        return [*self.sources.paths, *tables, *case_files(self.request)]

    def note_untranslated_steps(self) -> None:
        for block in self.sources.blocks("rule", "card"):
            for tell in block.node.find_data("tell"):
                if self.language.code not in (key.lower() for key in tokens(tell)[::2]):
                    self.language.lacks(f"the `tell` on line {tell.meta.line} of {block.labels.name}")

    def note_untranslated_words(self) -> None:
        """Those for what a position holds, which examples and the what-if page show."""
        counters = {counter for each in self.program.reactions for counter in each.clause.counters}
        shown = (each.variable for each in table_fields(self.program) if each.is_offered)
        for name in (variable.name for variable in shown if variable not in counters):
            if self.language.code not in (ENGLISH, *self.program.words.get(name_key(name), ())):
                self.language.lacks(f'`{name}`, by a line `word "{name}" {self.language.code} "…"`')

    def prepare(self) -> None:
        """The quick refusals come before the slow work."""
        self.note_untranslated_steps()
        self.note_untranslated_words()
        for part in ("contents", "boards", "cases", "examples"):
            getattr(self, part)
