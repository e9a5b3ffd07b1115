"""Plays the game's cases and the verifier's witnesses, and chooses which of them each page shows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from oracle.book.positions import Played, played
from oracle.book.sources import Request, slug
from oracle.check.findings import Finding
from oracle.engine.cases import Case, read_cases
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.locations import files_under
from oracle.language.program import Program
from oracle.language.text import name_key
from oracle.wording.answers import failure_text

# A case's `why` may open with the rules that it is written for, as in "4.4, 4.5: …".
_RULE_NUMBERS = re.compile(r"(\d+\.\d+(?:, \d+\.\d+)*): ")
_Readings = tuple[tuple[str, str], ...]


class BrokenExample(Exception):
    """A case no longer ends as it says, so a book that showed it would teach a wrong rule."""


@dataclass(eq=False)
class Example:
    slug: str
    # A finding about order has two, which differ only in who sits where.
    outcomes: tuple[Played, ...]
    finding: Finding | None = None
    why: str = ""
    # Whether it is a case of the game's own, and not of an expansion.
    is_the_games: bool = False
    # The house rule that it was picked to show, having no caption of its own.
    shows: ir.Rule | None = None

    @property
    def case(self) -> Case:
        return self.outcomes[0].case

    @property
    def program(self) -> Program:
        return self.outcomes[0].names.race.program

    @property
    def rule_numbers(self) -> list[str]:
        return match[1].split(", ") if (match := _RULE_NUMBERS.match(self.why)) else []

    @property
    def point(self) -> str:
        """Its `why`, without the numbers."""
        rest = self.why.partition(": ")[2]
        return rest[:1].upper() + rest[1:] if self.rule_numbers else self.why

    @property
    def shows_a_turn(self) -> bool:
        """A case that expects only `terms` tests definitions, and its turn is beside the point."""
        return set(self.case.expect) != {"terms"}

    @property
    def is_of_seating(self) -> bool:
        return self.finding is not None and self.finding.kind == "order"

    @property
    def length(self) -> int:
        return len(self.outcomes[0].trace.steps)

    @cached_property
    def cast(self) -> tuple[str, ...]:
        """The cards that it is about: the one whose turn it is, and those that act or that its `why` names."""
        if self.finding:
            return self.finding.cards
        cards = self.outcomes[0].names.race.cards
        acting = {cards[0], *(each.reaction.clause.rule.card for each in self.outcomes[0].trace.firings)}
        acting |= {cards[each.owner] for each in self.outcomes[0].trace.firings if each.owner != ir.NOBODY}
        names = ((card, self.program.card_name(card)) for card in cards if card != ir.NO_CARD)
        return tuple(name for card, name in names if card in acting or name in self.why)

    def is_under(self, program: Program) -> bool:
        return (self.program.edition, self.program.readings) == (program.edition, program.readings)


def case_files(request: Request) -> list[Path]:
    """The game's `cases` folder; an expansion's `cases` or `cases.json`; `my-card.json` beside `my-card.rules`."""
    paths = [Path(request.program.folder) / "cases"]
    for path in request.extra:
        paths += [path / "cases", path / "cases.json"] if path.is_dir() else [path.with_suffix(".json")]
    holding = (path for path in paths if path.is_file() or any(path.rglob("*.json")))
    return list(dict.fromkeys(file.resolve() for path in holding for file in files_under(path, ".json")))


def _with_editions(request: Request, programs: Mapping[str, Program]) -> Iterator[tuple[Case, str]]:
    """The book's edition if a case lists it, and else the first that it lists."""
    own = request.program.edition
    for case in (case for file in case_files(request) for case in read_cases(file) if case.expect):
        editions = [name.lower() for name in case.editions] or [own]
        if (edition := own if own in editions else editions[0]) in programs:
            yield case, edition


def programs_of_cases(request: Request, programs: Mapping[str, Program]) -> Iterator[Program]:
    """Of those that name their readings."""
    named = ((edition, case.readings) for case, edition in _with_editions(request, programs) if case.readings)
    for edition, readings in dict.fromkeys(named):
        yield replace(request, edition=edition, readings=dict(readings)).program


def played_cases(request: Request, programs: Mapping[str, Program], twists: tuple[str, ...]) -> Iterator[Example]:
    """`twists` are those that `--with` brings."""
    home, switched = (Path(request.program.folder) / "cases").resolve(), tuple(request.readings.items())

    @cache
    def rules(edition: str, readings: _Readings, without: tuple[str, ...], extra: tuple[Path, ...]) -> Program:
        if (readings, without, extra) == (switched, (), request.extra):
            return programs[edition]
        return replace(request, edition=edition, readings=dict(readings), without=without, extra=extra).program

    def holding(case: Case, edition: str, readings: _Readings, is_the_games: bool) -> Played | None:
        def under(without: tuple[str, ...], extra: tuple[Path, ...]) -> Played | None:
            with suppress(BadInput):
                if not (outcome := played(rules(edition, readings, without, extra), case)).differences():
                    return replace(outcome, without=without, can_be_opened=extra == request.extra)
            return None

        dealt = under((), request.extra)
        # A twist is dealt for one race, and the game's own cases and their captions are of the races without it.
        if not twists or (dealt and not (is_the_games and {*twists} & {rule.name for rule in acting_in(dealt)})):
            return dealt
        # The expansion's cards may need a twist's words.
        return under(twists, request.extra) or dealt or under(twists, ())

    for case, edition in _with_editions(request, programs):
        is_the_games = Path(case.file).resolve().is_relative_to(home)
        if outcome := holding(case, edition, case.readings or switched, is_the_games):
            yield Example(slug(case.id), (outcome,), why=case.why, is_the_games=is_the_games)
        # A case that holds only under the usual readings is not wrong; it belongs in another book.
        elif not holding(case, edition, case.readings, is_the_games):
            raise BrokenExample(
                failure_text(played(rules(edition, case.readings, (), request.extra), case), request.lang)
            )


def acting_in(outcome: Played) -> set[ir.Rule]:
    return {step.clause.rule if step.clause else step.rule for step in outcome.trace.steps}


class Examples:
    def __init__(self, program: Program, cases: Iterable[Example], findings: Iterable[Finding]) -> None:
        self._program = program
        self.cases: list[Example] = []
        self._by_slug: dict[str, Example] = {}
        for example in cases:
            while example.slug in self._by_slug:
                example.slug += "-again"
            self._by_slug[example.slug] = example
            self.cases.append(example)
        self.findings = [
            Example(slug(each.id), tuple(played(program, case) for case in (each.witness, each.other) if case), each)
            for each in {finding.id: finding for finding in findings}.values()
        ]

    def named(self, name: str) -> Example:
        for example in (*self.cases, *self.findings):
            if example.outcomes and name_key(example.slug) == name_key(slug(name)):
                return example
        raise BadInput(unknown("case", name, [example.case.id for example in self.cases]))

    def written_for(self, rule: ir.Rule) -> list[Example]:
        """Those that name the rule first lead, and of them the shortest."""
        cases = (each for each in self.cases if rule.number in each.rule_numbers and each.shows_a_turn)
        return sorted(cases, key=lambda each: (each.rule_numbers[0] != rule.number, each.length))

    def citing(self, rule: ir.Rule, *, is_added: bool) -> list[Example]:
        """The shortest explained case in which the rule acts, and that is not written for another.

        The game's own captions say nothing of a rule that an expansion adds.
        """
        explained = (each for each in self._in_force() if each.why and not (is_added and each.is_the_games))
        free = (each for each in explained if not each.rule_numbers)
        citing = (each for each in free if any(step.rule.place == rule.place for step in each.outcomes[0].trace.steps))
        return sorted(citing, key=lambda each: (len(each.cast), each.length))[:1]

    def at_work(self, rule: ir.Rule) -> list[Example]:
        """For a house rule that no case is about: the plainest position of any case, played so that it acts."""
        for each in sorted(self._in_force(), key=lambda each: (len(each.cast), each.length)):
            with suppress(BadInput):
                if rule in acting_in(outcome := played(self._program, each.case)):
                    return [Example(f"{slug(rule.name)}-at-work", (outcome,), shows=rule)]
        return []

    def _in_force(self) -> Iterator[Example]:
        cases = (each for each in self.cases if each.shows_a_turn and not each.case.readings)
        return (each for each in cases if each.is_under(self._program))

    def found_about(self, card: ir.Rule) -> list[Example]:
        return [example for example in self.findings if card.name in example.cast]

    def edge_cases(self, card: ir.Rule) -> list[Example]:
        cases = (
            example for example in self.cases if example.why and example.shows_a_turn and card.name in example.cast
        )
        return sorted(cases, key=lambda example: (len(example.cast), example.length))

    @cached_property
    def of_pairs(self) -> dict[frozenset[str], list[Example]]:
        """The findings, then the explained cases, that are about two cards and hold under the book's own rules."""
        cases = (each for each in self.cases if each.why and each.shows_a_turn and each.is_under(self._program))
        pairs: dict[frozenset[str], list[Example]] = {}
        for example in (*self.findings, *sorted(cases, key=lambda each: each.length)):
            if len(set(example.cast)) == 2:
                pairs.setdefault(frozenset(example.cast), []).append(example)
        return pairs
