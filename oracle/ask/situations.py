"""The reply to a question with a position."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from oracle.engine.assumptions import assumptions
from oracle.engine.cases import Case, Json
from oracle.engine.endings import Chooser, Ending, as_seen, endings
from oracle.engine.limits import LimitReached
from oracle.engine.outcome import Outcome
from oracle.engine.tables import on_the_table
from oracle.engine.variations import Variation
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.wording.answers import answer_json
from oracle.wording.changes import assumed_lines, facts, labels
from oracle.wording.replies import colon, say
from oracle.wording.turns import picks_text, sentence, setting, shown_names, told, ways_text

if TYPE_CHECKING:
    from oracle.ask.chances import Chances

MOST_WAYS = 3_000

_MOST_TOLD = 8
# Long chains cost more than short ones. Past the first few of a way, so many powers may fire in all.
_FREE_FIRINGS, _MOST_FIRINGS = 6, 1_500


class TooManyWays(LimitReached):
    pass


def bounded_endings(
    program: Program, case: Case, open_choices: bool | Chooser, alike: Callable[[Outcome], Hashable] = as_seen
) -> list[Ending]:
    ways = firings = 0

    def counted(outcome: Outcome) -> Hashable:
        nonlocal ways, firings
        ways, firings = (
            ways + max(case.turns, 1),
            firings + max(len(outcome.trace.firings) - _FREE_FIRINGS * case.turns, 0) * (ways > 0),
        )
        if ways > max(MOST_WAYS, case.turns) or firings > _MOST_FIRINGS:
            raise TooManyWays("this can go too many ways to list; give more of its dice and choices")
        return alike(outcome)

    return endings(program, case, open_choices=open_choices, alike=counted)


@dataclass(frozen=True)
class Because:
    """What `--why` found in one ending."""

    json: dict[str, Json]
    lines: list[str]


@dataclass(frozen=True)
class SituationReply:
    case: Case
    endings: list[Ending]
    # None where they were too many to compare.
    variations: list[Variation] | None
    # One for each ending, if it was asked for.
    why: list[Because]
    lang: str
    # How the open choices were made, if they have chances too.
    policy: str | None = None

    @property
    def is_chance_alone(self) -> bool:
        picks = (pick for ending in self.endings for way in ending.ways for pick in way)
        return bool(self.policy) or all(pick.decider is None for pick in picks)

    def outcomes_json(self) -> list[dict[str, Json]]:
        entries = []
        for at, ending in enumerate(self.endings):
            ways = [[{"by": pick.decider, "answer": pick.answer} for pick in way] for way in ending.ways]
            entry = answer_json(ending.outcome, self.lang) | {"when": ways, "case": ending.outcome.case.to_json()}
            entry |= {"probability": str(ending.chance)} if self.is_chance_alone else {}
            entries.append(entry | ({"why": self.why[at].json} if self.why else {}))
        return entries

    def variations_json(self) -> Json:
        return self.variations and [
            {"options": list(each.options), "outcome": each.branch and each.branch.outcome.summary()}
            for each in self.variations
        ]

    def lines(self) -> Iterator[str]:
        tell, first = partial(say, self.lang), self.endings[0].outcome
        if len(self.endings) == 1:
            yield sentence(first, self.lang)
            yield from self._told(0, f"{setting(first, self.lang)}{colon(self.lang).rstrip()}")
        else:
            picks = [pick for ending in self.endings for way in ending.ways for pick in way]
            causes = dict.fromkeys(tell("dice" if pick.decider is None else "choices") for pick in picks)
            yield tell("many endings", count=len(self.endings), what=listed(sorted(causes), tell("and")))
            yield f"{setting(first, self.lang)}."
            yield from self._each_ending()
        yield from self._notes()

    def odds_lines(self) -> Iterator[str]:
        yield f"{setting(self.endings[0].outcome, self.lang)}. {say(self.lang, self.policy or 'declined by default')}"
        yield ""
        width = max(len(str(ending.chance)) for ending in self.endings)
        for at, ending in enumerate(self.endings):
            yield f"  {ending.chance!s:>{width}}  {float(ending.chance):6.1%}  {sentence(ending.outcome, self.lang)}"
            yield from (f"    {line}" for line in (self.why[at].lines if self.why else ()))
        yield from self._odds_of_each_fact()
        yield from self._notes()

    def _odds_of_each_fact(self) -> Iterator[str]:
        """Where a position holds more than spaces, the outcomes are many and each part of them is worth a line."""
        odds: dict[tuple[str, str], dict[str, Fraction]] = {}
        for ending in self.endings:
            for key, value in facts(ending.outcome, on_the_table(ending.outcome.names), self.lang).items():
                odds.setdefault(key, {})[value] = odds.get(key, {}).get(value, 0) + ending.chance
        for (owner, name), chances in odds.items():
            if len(chances) > 1:
                yield from ("", ", ".join(filter(None, (owner, name))) + colon(self.lang).rstrip())
                width = max(len(str(chance)) for chance in chances.values())
                yield from (f"  {p!s:>{width}}  {float(p):6.1%}  {value}" for value, p in sorted(chances.items()))

    def _each_ending(self) -> Iterator[str]:
        is_told = len(self.endings) <= _MOST_TOLD
        for at, ending in enumerate(self.endings):
            odds = f" ({ending.chance})" if self.is_chance_alone else ""
            when = say(self.lang, "if", picks=ways_text(ending.outcome, ending.ways, self.lang))
            heading = f"{when}{odds}{colon(self.lang)}{sentence(ending.outcome, self.lang)}"
            if is_told or self.why:
                yield from self._told(at, heading)
            else:
                yield from ("", heading)[at > 0 :]
        if not is_told and not self.why:
            yield from ("", say(self.lang, "untold"))

    def _told(self, at: int, heading: str) -> Iterator[str]:
        yield from ("", heading, *told(self.endings[at].outcome, self.lang))
        yield from ("", *self.why[at].lines) if self.why else ()

    def _notes(self) -> Iterator[str]:
        tell, first, notes = partial(say, self.lang), self.endings[0], []
        if spare := [pick for pick in first.spare if all(pick in ending.spare for ending in self.endings)]:
            notes.append(tell("spare", picks=", ".join(picks_text(first.outcome, [each], self.lang) for each in spare)))
        if self.variations is None:
            notes.append(tell("not compared"))
        for variation in self.variations or ():
            options, branch = listed(list(variation.options), tell("or")), variation.branch
            if branch is None:
                notes.append(tell("unfit", options=options))
                continue
            when = tell("when", picks=ways_text(branch.outcome, [branch.picks], self.lang)) if branch.picks else ""
            notes.append(tell("otherwise", options=options, when=when, sentence=sentence(branch.outcome, self.lang)))
        notes += assumed_lines([ending.outcome for ending in self.endings], self.lang)
        yield from ("", *notes) if notes else ()


def chances_json(chances: Chances) -> dict[str, Json]:
    racers = [
        {"racer": name}
        | {
            place: {"chance": estimate.value, "interval": [estimate.low, estimate.high]}
            for place, estimate in (("first", chances.first[name]), ("second", chances.second[name]))
        }
        for name in chances.first
    ]
    return {"races": chances.races, "unfinished": chances.unfinished, "racers": racers, "dealt": chances.dealt}


def chances_lines(chances: Chances, position: Outcome, lang: str) -> Iterator[str]:
    shown = shown_names(position, lang)
    width = max(len(shown[name]) for name in chances.first)
    yield f"{setting(position, lang)}. {say(lang, 'win', races=chances.races)}"
    yield ""
    yield f"  {'':<{width}}  {say(lang, 'first'):<26}{say(lang, 'second')}"
    for name in sorted(chances.first, key=lambda name: -chances.first[name].value):
        cells = (
            f"{each.value:.1%} ({each.low:.1%} – {each.high:.1%})"
            for each in (chances.first[name], chances.second[name])
        )
        yield f"  {shown[name]:<{width}}  {next(cells):<26}{next(cells)}"
    yield ""
    yield say(lang, chances.policy)
    race = position.names.race
    if chances.dealt:
        yield say(lang, "dealt", names=", ".join(race.program.word(name, lang) for name in chances.dealt))
    if rules := assumptions(race.program, [race.track]):
        in_play = [rule for rule in rules if rule.card in (ir.NO_CARD, *race.cards)]
        yield say(lang, "rests on", rules=", ".join(labels(race.program, in_play, lang)))
    if chances.unfinished:
        yield say(lang, "unfinished", count=chances.unfinished)
