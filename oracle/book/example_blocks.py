"""Shows an example: the board before and after, the numbered steps, and the outcome."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from docutils import nodes

from oracle.book.content import Book
from oracle.book.examples import Example
from oracle.book.links import Links
from oracle.book.markup import SCREEN_ONLY, Inline, box, drawing, folded, label, link, paragraph, span, target
from oracle.book.positions import Played
from oracle.engine.cases import Entrant
from oracle.engine.layout import entrants
from oracle.explain.answers import outcome_text
from oracle.explain.board import Pawn, board_svg
from oracle.explain.steps import Line, Narrator

_COLUMNS = 8
_MOST_STEPS = 60
_DEEPEST = 5


class ExampleBlocks:
    def __init__(self, book: Book, links: Links) -> None:
        self._book, self._links, self._language = book, links, book.language

    def block(self, example: Example, *, is_open: bool = False, about: Sequence[str] = ()) -> nodes.Element:
        """`about` is the pair of cards for whose sake it is shown."""
        say, caption = self._language.say, self.caption(example, about)
        kind = example.finding.kind if example.finding else "example"
        tag = span(say(kind if self._language.can_say(kind) else "finding"), style=f"tag {kind}")
        summary: list[Inline] = [tag, " ", caption]
        cast = [self._book.names.get(card, card) for card in example.cast]
        if (example.why or example.finding) and not all(name in caption for name in cast):
            summary += [" ", span(f"({', '.join(cast)})", style="cast")]
        children: list[nodes.Node] = []
        for at, outcome in enumerate(example.outcomes):
            children += [label(say("reseated"))] * at
            children += self._turn(outcome)
        if not children:
            return paragraph(*summary, style="example")
        return target(folded(summary, *children, style="example", is_open=is_open), f"example-{example.slug}", caption)

    def caption(self, example: Example, about: Sequence[str] = ()) -> str:
        language, names = self._language, self._book.names
        if example.finding:
            return self._book.verifier_says(example.finding.message).removesuffix(".") + "."
        if example.why:
            return language.entry("cases", example.case.id, example.why)
        pairs = (pair for pair in example.knock_ons if not about or set(pair) == set(about))
        if pair := next(pairs, None):
            return language.mended(language.say("sets off", one=names[pair[0]], other=names[pair[1]]))
        return example.case.id

    def _turn(self, outcome: Played) -> Iterator[nodes.Node]:
        language, race = self._language, outcome.names.race
        narrator, say = Narrator(outcome, language.code), language.say
        setting = [say("on track", track=language.name(race.track.rule))]
        setting += [say("in edition", edition=race.program.edition)] * (race.program is not self._book.program)
        yield paragraph(", ".join(setting), style="setting")
        moments = {"before": outcome.case.racers, "after": entrants(race, memory=False)}
        spaces = _spaces(outcome, [racer for racers in moments.values() for racer in racers])
        boards = []
        for moment, racers in moments.items():
            pawns = [Pawn(name, racer.at, racer.tripped) for name, racer in zip(narrator.racers, racers, strict=True)]
            svg = board_svg(race.program, race.track, pawns, language.code, spaces, _COLUMNS)
            boards.append(box(label(say(moment)), drawing(svg), style="moment"))
        yield box(*boards, style="boards")
        lines = narrator.lines()
        yield nodes.enumerated_list("", *map(self._step, lines[:_MOST_STEPS]), classes=["steps", "no-search"])
        if len(lines) > _MOST_STEPS:
            yield paragraph(say("more steps", count=len(lines) - _MOST_STEPS), style="small")
        yield paragraph(outcome_text(outcome, language.code), style="outcome no-search")
        if address := outcome.address:
            yield paragraph(link("position", address, say("try it")), style=f"try no-search {SCREEN_ONLY}")

    def _step(self, line: Line) -> nodes.list_item:
        rule, depth = line.step.rule, min(line.depth, _DEEPEST)
        cause = self._language.say("after step", step=line.cause) if line.depth > _DEEPEST else ""
        words = paragraph(cause, line.text, " ", span(self._links.to(rule, rule.number), style="cited"))
        return nodes.list_item("", words, classes=[f"depth-{depth}"], depth=depth)


def _spaces(outcome: Played, racers: Sequence[Entrant]) -> range:
    """Whole rows that hold every racer."""
    beyond = outcome.names.race.program.variable_named("space").range.high + 1
    occupied = [racer.at for racer in racers if racer.at is not None]
    length = ((max(occupied) - min(occupied)) // _COLUMNS + 1) * _COLUMNS
    first = max(min((min(occupied) + max(occupied) + 1 - length) // 2, beyond - length), 0)
    return range(first, min(first + length, beyond))
