"""Shows an example: the board before and after, the numbered steps, and the outcome."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from docutils import nodes

from oracle.book.content import Book
from oracle.book.examples import Example
from oracle.book.links import Links
from oracle.book.markup import SCREEN_ONLY, Inline, box, drawing, folded, joined, label, link, paragraph, span, target
from oracle.book.positions import Played
from oracle.engine.assumptions import assumed_in
from oracle.engine.cases import Json
from oracle.engine.layout import entrants, lay_out
from oracle.engine.names import Names
from oracle.engine.tables import changed, memories, on_the_table, states
from oracle.language import ir
from oracle.wording.answers import outcome_text
from oracle.wording.board import Pawn
from oracle.wording.changes import facts
from oracle.wording.phrases import phrase
from oracle.wording.steps import Line, Narrator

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
        cast = [self._book.names.get(card, card) for card in example.cast if self._book.has("interactions")]
        if (example.why or example.finding) and not all(name in caption for name in cast):
            summary += [" ", span(f"({', '.join(cast)})", style="cast")]
        if any(map(self._assumed, example.outcomes)):
            summary += [" ", span(say("assumed"), style="tag assumed")]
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
            return language.entry("cases", example.case.id, example.point)
        pairs = (pair for pair in example.knock_ons if not about or set(pair) == set(about))
        if pair := next(pairs, None):
            return language.mended(language.say("sets off", one=names[pair[0]], other=names[pair[1]]))
        return example.case.id

    def _turn(self, outcome: Played) -> Iterator[nodes.Node]:
        language, race = self._language, outcome.names.race
        narrator, say = Narrator(outcome, language.code), language.say
        setting = [say("on track", track=language.name(race.track.rule))]
        program, usual = race.program, self._book.program
        if program.edition != usual.edition:
            setting.append(say("in edition", edition=language.option(program.edition)))
        setting += [f"{language.option(name)} = {language.option(option)}" for name, option in outcome.case.readings]
        yield paragraph(", ".join(setting), style="setting")
        yield box(*self._moments(outcome, narrator.racers), style="boards")
        lines = narrator.lines()
        yield nodes.enumerated_list("", *map(self._step, lines[:_MOST_STEPS]), classes=["steps", "no-search"])
        if len(lines) > _MOST_STEPS:
            yield paragraph(say("more steps", count=len(lines) - _MOST_STEPS), style="small")
        yield paragraph(outcome_text(outcome, language.code), style="outcome no-search")
        if assumed := self._assumed(outcome):
            yield paragraph(say("rests on"), " ", *joined(map(self._mention, assumed), ", "), style="small no-search")
        if self._book.has("what-if") and (address := outcome.address):
            yield paragraph(link("position", address, say("try it")), style=f"try no-search {SCREEN_ONLY}")

    def _assumed(self, outcome: Played) -> list[ir.Rule]:
        rules = assumed_in(outcome) if self._book.has("assumptions") else []
        return sorted(rules, key=lambda rule: (not rule.number, [int(n) for n in rule.number.split(".") if n]))

    def _mention(self, rule: ir.Rule) -> Inline:
        if any(track.rule.place == rule.place for track in self._book.program.tracks):
            return phrase(self._language.code, "track", track=self._language.name(rule))
        return self._links.to(rule, rule.number)

    def _moments(self, outcome: Played, shown: Sequence[str]) -> Iterator[nodes.Node]:
        race, boards = outcome.names.race, self._book.boards
        moments = {"before": lay_out(race.program, outcome.case), "after": outcome.names}
        racers = {"before": outcome.case.racers, "after": entrants(race, memory=False)}
        occupied = [racer.at for each in racers.values() for racer in each if racer.at is not None]
        telling = {key for names in moments.values() for key in facts(outcome, _disturbed(names), self._language.code)}
        colours = [boards.colours.get(race.program.card_name(card), "") for card in race.cards]
        for moment, names in moments.items():
            pawns = [
                Pawn(shown[seat], racer.at, racer.tripped, boards.lane(names.race, seat), colours[seat])
                for seat, racer in enumerate(racers[moment])
            ]
            svg = boards.around(race.program, race.track, pawns, occupied)
            table = self._table(outcome, names, telling)
            yield box(label(self._language.say(moment)), drawing(svg), *table, style="moment")

    def _table(self, outcome: Played, names: Names, telling: set[tuple[str, str]]) -> Iterator[nodes.Node]:
        """What else is on the table, racer by racer."""
        by_owner: dict[str, list[str]] = {}
        for (owner, name), value in facts(outcome, on_the_table(names), self._language.code).items():
            if (owner, name) in telling:
                by_owner.setdefault(owner, []).append(f"{name} = {'–' if value == '()' else value}")
        for owner, values in by_owner.items():
            whose: list[Inline] = [span(owner, style="strong"), " · "] if owner else []
            yield paragraph(*whose, ", ".join(values), style="on-table no-search")

    def _step(self, line: Line) -> nodes.list_item:
        rule, depth = line.step.rule, min(line.depth, _DEEPEST)
        cause = self._language.say("after step", step=line.cause) if line.depth > _DEEPEST else ""
        words = paragraph(cause, line.text, " ", span(self._links.to(rule, rule.number), style="cited"))
        return nodes.list_item("", words, classes=[f"depth-{depth}"], depth=depth)


def _disturbed(names: Names) -> dict[str, Json]:
    """What is on the table and no longer has its first value."""
    program = names.race.program

    def in_play(seat: int | None, known: dict[str, ir.Variable]) -> dict[str, Json]:
        return changed(names, seat, {name: variable for name, variable in known.items() if variable.on_table})

    memory = {racer: in_play(seat, memories(program, ir.NO_CARD)) for seat, racer in enumerate(names.racers)}
    return {"memory": memory, "state": in_play(None, states(program))}
