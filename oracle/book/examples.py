"""Plays the game's cases and the verifier's witnesses, and chooses which of them each page shows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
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

_LARGEST_PLAIN_CAST = 3
# A case's `why` may open with the rules that it is written for, as in "4.4, 4.5: …".
_RULE_NUMBERS = re.compile(r"(\d+\.\d+(?:, \d+\.\d+)*): ")


class BrokenExample(Exception):
    """A case no longer ends as it says, so a book that showed it would teach a wrong rule."""


@dataclass(eq=False)
class Example:
    slug: str
    # A finding about order has two, which differ only in who sits where.
    outcomes: tuple[Played, ...]
    finding: Finding | None = None
    why: str = ""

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
    def length(self) -> int:
        return len(self.outcomes[0].trace.steps)

    @cached_property
    def cast(self) -> tuple[str, ...]:
        """The cards that it is about. In a crowd, those are the ones that act or that its `why` names."""
        if self.finding:
            return self.finding.cards
        cards = [self.program.cards[card] for card in self.outcomes[0].names.race.cards if card != ir.NO_CARD]
        acting = {step.rule for step in self.outcomes[0].trace.steps}
        is_small = len(cards) <= _LARGEST_PLAIN_CAST
        return tuple(card.name for card in cards if is_small or card in acting or card.name in self.why)

    @cached_property
    def knock_ons(self) -> list[tuple[str, str]]:
        """Each pair of cards of which the first sets the second off."""
        pairs: dict[tuple[str, str], None] = {}
        for step in self.outcomes[0].trace.steps:
            cause = step.cause
            while cause and cause.rule.card == ir.NO_CARD:
                cause = cause.cause
            if cause and step.rule.card not in (ir.NO_CARD, cause.rule.card):
                pairs[cause.rule.name, step.rule.name] = None
        return list(pairs)


def case_files(request: Request) -> list[Path]:
    """The game's `cases` folder; an expansion's `cases` or `cases.json`; `my-card.json` beside `my-card.rules`."""
    paths = [Path(request.program.folder) / "cases"]
    for path in request.extra:
        paths += [path / "cases", path / "cases.json"] if path.is_dir() else [path.with_suffix(".json")]
    holding = (path for path in paths if path.is_file() or any(path.rglob("*.json")))
    return list(dict.fromkeys(file.resolve() for path in holding for file in files_under(path, ".json")))


def _explained(file: Path) -> Iterator[tuple[Case, str]]:
    return ((case, case.why) for case in read_cases(file))


def played_cases(request: Request, programs: Mapping[str, Program]) -> Iterator[Example]:
    """Under the book's edition if a case lists it, and else under the first that it lists."""
    program, usual = request.program, cache(lambda edition: replace(request, edition=edition, readings={}).program)
    for case, why in (pair for file in case_files(request) for pair in _explained(file) if pair[0].expect):
        editions = [name.lower() for name in case.editions] or [program.edition]
        edition = program.edition if program.edition in editions else editions[0]
        if edition not in programs:
            continue
        if case.readings:
            outcome = played(replace(request, edition=edition, readings=dict(case.readings)).program, case)
            if outcome.differences():
                raise BrokenExample(failure_text(outcome, request.lang))
            yield Example(slug(case.id), (outcome,), why=why)
            continue
        try:
            outcome = played(programs[edition], case)
            if not outcome.differences():
                yield Example(slug(case.id), (outcome,), why=why)
                continue
        except BadInput:
            if not request.readings:
                raise
        # A case that holds only under the usual readings is not wrong; it belongs in another book.
        if (outcome := played(usual(edition), case)).differences():
            raise BrokenExample(failure_text(outcome, request.lang))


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
        """Those that name the rule first lead, and of them those under the book's own edition and readings."""
        cases = (each for each in self.cases if rule.number in each.rule_numbers and each.shows_a_turn)
        return sorted(cases, key=lambda each: (each.rule_numbers[0] != rule.number, each.program is not self._program))

    def citing(self, rule: ir.Rule) -> list[Example]:
        """The shortest explained case in which the rule acts, and that is not written for another."""
        explained = (each for each in self.cases if each.why and each.shows_a_turn and each.program is self._program)
        free = (each for each in explained if not each.rule_numbers)
        citing = (each for each in free if any(step.rule is rule for step in each.outcomes[0].trace.steps))
        return sorted(citing, key=lambda each: (len(each.cast), each.length))[:1]

    def found_about(self, card: ir.Rule) -> list[Example]:
        return [example for example in self.findings if card.name in example.cast]

    def edge_cases(self, card: ir.Rule) -> list[Example]:
        cases = (
            example for example in self.cases if example.why and example.shows_a_turn and card.name in example.cast
        )
        return sorted(cases, key=lambda example: len(example.cast))

    @cached_property
    def meetings(self) -> dict[frozenset[str], Example]:
        """For each pair of cards that has one, the example that says most: a finding, then an explained case."""
        cases = sorted((each for each in self.cases if each.program is self._program), key=lambda each: each.length)
        pairs = [(each.cast, each) for each in (*self.findings, *cases) if each.finding or each.why]
        explained_first = sorted(cases, key=lambda each: not each.why)
        pairs += [(pair, each) for each in explained_first for pair in each.knock_ons]
        return {frozenset(cards): example for cards, example in reversed(pairs) if len(cards) == 2}
