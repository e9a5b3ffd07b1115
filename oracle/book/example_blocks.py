"""Shows an example: the board before and after, the numbered steps, and the outcome."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from docutils import nodes

from oracle.book.content import Book
from oracle.book.examples import Example, acting_in
from oracle.book.links import Links
from oracle.book.markup import Inline, box, drawing, folded, joined, label, link, paragraph, span, target, with_code
from oracle.book.positions import Played
from oracle.book.prewritten import prewrite
from oracle.book.table_fields import table_fields
from oracle.engine.assumptions import assumed_in
from oracle.engine.cases import Json
from oracle.engine.layout import entrants, lay_out
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome
from oracle.engine.tables import changed, memories, on_the_table, states
from oracle.language import ir
from oracle.language.footprints import holdings
from oracle.language.program import BLANK, Program
from oracle.wording.answers import outcome_text
from oracle.wording.board import Pawn, pawn_caption
from oracle.wording.changes import facts
from oracle.wording.phrases import phrase
from oracle.wording.steps import Line, Narrator

_MOST_STEPS, _MOST_STEPS_IN_BRIEF = 60, 12
_DEEPEST = 5


class ExampleBlocks:
    def __init__(self, book: Book, links: Links, *, on_screen: bool, is_html: bool) -> None:
        self._book, self._links, self._language = book, links, book.language
        self.on_screen, self._is_html = on_screen, is_html
        self._prewritten: dict[Example, nodes.Element] = {}

    def quickly(self, parts: Iterable[nodes.Node]) -> list[nodes.Node]:
        """For parts that hold no target, and link only to what is in the book."""
        return [prewrite(parts)] if self._is_html else list(parts)

    def block(self, example: Example, *, is_open: bool = False) -> nodes.Element:
        """Paper does not fold, so there one that is not open is told in a few lines."""
        summary = self._summary(example)
        if not example.outcomes:
            return target(paragraph(*summary, style="example"), f"example-{example.slug}", self.caption(example))
        turns = self._written_once(example, is_open or self.on_screen)
        shown = folded(summary, *turns, style="example", is_open=is_open)
        return target(shown, f"example-{example.slug}", self.caption(example))

    def _written_once(self, example: Example, is_in_full: bool) -> Iterable[nodes.Node]:
        """An example may stand on the page of each of its cards."""
        if not self._is_html:
            return self._turns(example, is_in_full)
        if example not in self._prewritten:
            self._prewritten[example] = prewrite(self._turns(example, is_in_full))
        return [self._prewritten[example].copy()]

    def _turns(self, example: Example, is_in_full: bool) -> Iterator[nodes.Node]:
        for at, outcome in enumerate(example.outcomes):
            yield from [label(self._language.say("reseated"))] * at
            yield from self.turn(outcome) if is_in_full else [self._in_brief(outcome)]

    def mention(self, example: Example) -> nodes.Element:
        words = with_code(self.caption(example)) if example.finding else [self.caption(example)]
        return paragraph(self._tag(example), " ", link("example", example.slug, *words))

    def caption(self, example: Example) -> str:
        if example.finding:
            return self._book.verifier_says(example.finding.message).removesuffix(".") + "."
        if example.shows:
            return self._language.say("at work", rule=self._language.name(example.shows))
        return self._language.entry("cases", example.case.id, example.point) if example.why else example.case.id

    def _tag(self, example: Example) -> nodes.Node:
        kind = example.finding.kind if example.finding else "example"
        return span(self._language.say(kind if self._language.can_say(kind) else "finding"), style=f"tag {kind}")

    def _summary(self, example: Example) -> list[Inline]:
        caption = self.caption(example)
        summary: list[Inline] = [self._tag(example), " "]
        if other_rules := example.outcomes and self._other_rules(example.program):
            summary += [span(" · ".join(other_rules), style="tag other-rules"), " "]
        summary += with_code(caption) if example.finding else [caption]
        cast = [self._book.names.get(card, card) for card in example.cast if self._book.has("interactions")]
        for outcome in example.outcomes[:1]:
            house_rules = self._book.house_rules(example.program)
            cast += (self._language.name(rule) for rule in house_rules if rule in acting_in(outcome))
        if (example.why or example.finding) and not all(name in caption for name in cast):
            summary += [" ", span(f"({', '.join(cast)})", style="cast")]
        if any(map(self._assumed, example.outcomes)):
            summary += [" ", span(self._language.say("assumed"), style="tag assumed")]
        return summary

    def _other_rules(self, program: Program) -> list[str]:
        """How these differ from the book's own. An edition brings its readings with it."""
        say, said, usual = self._language.say, self._language.option, self._book.editions[program.edition]
        editions = [say("in edition", edition=said(program.edition))] if usual is not self._book.program else []
        switched = ((name, option) for name, option in program.readings.items() if usual.readings[name] != option)
        return editions + [f"{said(name)} = {said(option)}" for name, option in switched]

    def _setting(self, played: Played, before: Names, narrator: Narrator) -> str:
        """What the board does not show."""
        say, race = self._language.say, before.race
        said = [say("on track", track=self._language.name(race.track.rule)) + "."]
        left_out = [each for each in self._book.editions[race.program.edition].twists if each.name in played.without]
        for key, twists in (("without twists", left_out), ("with twists", race.program.twists)):
            if twists:
                said.append(say(key, twists=self._language.listed(map(self._language.name, twists))))
        if ir.NO_CARD in race.cards:
            said.append(say("blank means", blank=say("blank")))
        for variable in _remembered(race.program):
            for seat, racer in enumerate(narrator.racers):
                if (value := race.read(variable, seat)) != variable.initial:
                    words = narrator.part(ir.Constant(variable.range.type, value))
                    name = race.program.word(variable.name, self._language.code)
                    is_a_power = variable.card == ir.NO_CARD
                    said.append(
                        say("has the power", racer=racer, card=words) if is_a_power else f"{racer} · {name} = {words}."
                    )
        return self._language.mended(" ".join(said).replace("..", "."))

    def turn(self, played: Played, *, shows_the_end: bool = True) -> Iterator[nodes.Node]:
        """The outcome says where everyone ends, so a second board is left out where room is short, as on paper."""
        outcome, before = self._worded(played)
        language, narrator = self._language, Narrator(outcome, self._language.code)
        yield paragraph(self._setting(played, before, narrator), style="setting")
        yield box(*self._moments(outcome, before, narrator.racers, shows_the_end and self.on_screen), style="boards")
        lines, more = self._cut(narrator.lines(), _MOST_STEPS)
        yield nodes.enumerated_list("", *map(self._step, lines), classes=["steps", "no-search"])
        if more:
            yield paragraph(more, style="small")
        yield paragraph(outcome_text(outcome, language.code), style="outcome no-search")
        if assumed := self._assumed(played):
            cited = joined(map(self._mention, assumed), ", ")
            yield paragraph(language.say("rests on"), " ", *cited, style="small no-search")
        yield from self.invitation(played, language.say("try it"))

    def invitation(self, played: Played | None, words: str) -> Iterator[nodes.Node]:
        if played and played.can_be_opened and self.on_screen and self._book.has("what-if"):
            yield paragraph(link("position", played.address, words), style="try no-search")

    def _worded(self, played: Played) -> tuple[Outcome, Names]:
        """The turn, and the position before it."""
        before = lay_out(played.names.race.program, played.case)
        blank = self._language.say("blank")
        return Outcome(played.case, with_blanks_called(played.names, blank), played.trace), with_blanks_called(
            before, blank
        )

    def _in_brief(self, played: Played) -> nodes.Node:
        outcome, before = self._worded(played)
        code = self._language.code
        narrator, finish = Narrator(outcome, code), before.race.program.variable_named("space").range.high
        racers = zip(narrator.racers, outcome.case.racers, strict=True)
        position = "; ".join(pawn_caption(Pawn(name, racer.at, racer.tripped), finish, code) for name, racer in racers)
        lines, more = self._cut(narrator.lines(), _MOST_STEPS_IN_BRIEF)
        told: list[Inline] = [self._setting(played, before, narrator), f" {position}. "]
        for line in lines:
            told += [span(f"({line.number})\u00a0", style="number"), f"{line.text} "]
        return paragraph(*told, more and f"{more} ", span(outcome_text(outcome, code), style="strong"), style="small")

    def _cut(self, lines: list[Line], most: int) -> tuple[list[Line], str]:
        """With words for the rest. A single step takes no more room than they would."""
        if len(lines) <= most + 1:
            return lines, ""
        return lines[:most], self._language.say("more steps", count=len(lines) - most)

    def _assumed(self, outcome: Played) -> list[ir.Rule]:
        rules = assumed_in(outcome) if self._book.has("assumptions") else []
        return sorted(rules, key=lambda rule: (not rule.number, [int(n) for n in rule.number.split(".") if n]))

    def _mention(self, rule: ir.Rule) -> Inline:
        if any(track.rule.place == rule.place for track in self._book.program.tracks):
            return phrase(self._language.code, "track", track=self._language.name(rule))
        return self._links.to(rule, rule.number)

    def _moments(self, outcome: Outcome, before: Names, shown: Sequence[str], draws_both: bool) -> Iterator[nodes.Node]:
        race, boards = outcome.names.race, self._book.boards
        moments = {"before": before, "after": outcome.names}
        racers = {"before": outcome.case.racers, "after": entrants(race, memory=False)}
        occupied = [racer.at for each in racers.values() for racer in each if racer.at is not None]
        telling = {key for names in moments.values() for key in facts(outcome, _disturbed(names), self._language.code)}
        colours = [boards.colours.get(race.program.card_name(card), "") for card in race.cards]
        for moment, names in moments.items():
            parts = list(self._table(outcome, names, telling))
            if draws_both or moment == "before":
                pawns = [
                    Pawn(shown[seat], racer.at, racer.tripped, boards.lane(names.race, seat), colours[seat])
                    for seat, racer in enumerate(racers[moment])
                ]
                parts.insert(0, drawing(boards.around(race.program, race.track, pawns, occupied)))
            if parts:
                yield box(label(self._language.say(moment)), *parts, style="moment")

    def _table(self, outcome: Outcome, names: Names, telling: set[tuple[str, str]]) -> Iterator[nodes.Node]:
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


def with_blanks_called(names: Names, blank: str) -> Names:
    seats = zip(names.racers, names.race.cards, strict=True)
    return Names(names.race, [name.replace(BLANK, blank) if card == ir.NO_CARD else name for name, card in seats])


@lru_cache(maxsize=8)
def _remembered(program: Program) -> list[ir.Variable]:
    """The powers that a racer has come by, and what its card remembers."""
    counters = {counter for each in program.reactions for counter in each.clause.counters}
    powers = {each for each in holdings(program) if each.range.type == ir.CARD}
    bookkeeping = {each.variable for each in table_fields(program) if each.keepers}
    own = (each for each in program.variables if len(each.indices) == 1 and each not in counters)
    return [each for each in own if each in powers or (each.card != ir.NO_CARD and each not in bookkeeping)]


def _disturbed(names: Names) -> dict[str, Json]:
    """What is on the table and no longer has its first value."""
    program = names.race.program

    def in_play(seat: int | None, known: dict[str, ir.Variable]) -> dict[str, Json]:
        return changed(names, seat, {name: variable for name, variable in known.items() if variable.on_table})

    memory = {racer: in_play(seat, memories(program, ir.NO_CARD)) for seat, racer in enumerate(names.racers)}
    return {"memory": memory, "state": in_play(None, states(program))}
