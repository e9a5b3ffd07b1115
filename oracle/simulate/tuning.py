"""Tries other values for each number of a new card, on the same dice."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

from oracle.editing.card_source import CardSource
from oracle.editing.numbers import Number, numbers
from oracle.editing.same_dice import records
from oracle.editing.versions import load_versions, scratch_file
from oracle.engine.cases import Json
from oracle.engine.rulesets import Ruleset
from oracle.search.estimates import Estimate, rate
from oracle.search.plan import Plan
from oracle.search.tally import CardRecord
from oracle.simulate.columns import aligned, figures

# Unless a number is asked for, all the values of a card share so many races, within these bounds for each.
_RACES_IN_ALL, _FEWEST_RACES, _ROUND = 30_000, 1500, 500
# A rate is near the average if it is within this share of it.
NEAR = 0.1
# After the neighbours come so many guesses, less one, at a value that is near.
_STEPS = 4
_BAR = 30


@dataclass
class Tuning:
    number: Number
    average: float
    # By value, the written one included.
    records: dict[int, CardRecord] = field(default_factory=dict)

    @property
    def rates(self) -> dict[int, Estimate]:
        return {value: rate(each.first, each.races) for value, each in sorted(self.records.items()) if each.races}

    @property
    def near(self) -> list[int]:
        return [value for value, each in self.rates.items() if abs(each.value - self.average) <= NEAR * self.average]

    def title(self, lang: str) -> str:
        source, card = self.number.source, self.number.source.card
        written = source.words(self.number.node)
        return f"{card.names.get(lang, card.name)}: `{written}` in `{source.line(self.number.node)}`"

    def further(self) -> list[int]:
        """Where the rates should meet the average, if none is near it yet and they clearly have a trend."""
        rates = list(self.rates.items())
        across = (
            pair for pair in pairwise(rates) if (pair[0][1].value < self.average) != (pair[1][1].value < self.average)
        )
        (low, first), (high, last) = next(across, (rates[0], rates[-1]))
        if self.near or (first.low <= last.high and last.low <= first.high):
            return []
        guess = round(low + (self.average - first.value) * (high - low) / (last.value - first.value))
        guess = max(min(guess, 2 * high + 5), self.number.least)
        return [guess] * (guess not in self.records)


def tune(
    ruleset: Ruleset,
    plan: Plan,
    progress: Callable[[str, int, int], None],
    *,
    is_sized: bool,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Tuning]:
    """One number of one card changes at a time. With `is_sized`, each value gets all of the plan's races."""

    everything: list[Tuning] = []
    for source in (CardSource(plan.program.cards[card]) for card in plan.featured):
        name, tunings = source.card.name, [Tuning(number, 1 / plan.racers) for number in numbers(source)]
        tried = [(each, value) for each in tunings for value in each.number.neighbours()]
        share = max(_RACES_IN_ALL // (1 + len(tried)) // _ROUND * _ROUND, _FEWEST_RACES)
        own = plan if is_sized else replace(plan, races=-(-share // plan.game_length) * plan.game_length)
        for step in range(_STEPS):
            if not tried:
                break
            (report := partial(progress, f"Tuning {name}"))(0, 1)
            with scratch_file() as path:
                members = [source.members([each.number.made(value)]) for each, value in tried]
                versions = load_versions(ruleset, name, members, path)
            cards = [*filter(None, versions.cards), *[versions.original] * (step == 0)]
            found = records(own, versions, cards, report, workers, scheduler)
            played = [*zip(tried, versions.cards, strict=True)]
            played += [((each, each.number.value), versions.original) for each in tunings if step == 0]
            for (tuning, value), card in played:
                tuning.records[value] = found[card] if card else CardRecord()
            tried = [(each, value) for each in tunings if each.rates for value in each.further()]
        everything += (each for each in tunings if each.rates)
    return everything


def tunings_json(tunings: Sequence[Tuning]) -> list[dict[str, Json]]:
    return [
        {
            "card": tuning.number.source.card.name,
            "place": tuning.number.source.place(tuning.number.node),
            "from": tuning.number.value,
            "to": value,
            "races": tuning.records[value].races,
            "first": tuning.records[value].first,
            "near_average": value in tuning.near,
        }
        for tuning in tunings
        for value in tuning.rates
    ]


def tunings_text(tunings: Sequence[Tuning], lang: str) -> str:
    if not tunings:
        return "There is no number in the new cards to tune."
    top = max(tunings[0].average, *(each.value for tuning in tunings for each in tuning.rates.values()))
    legend = f"Each value had the same deals and dice. The | marks an average card, at {tunings[0].average:.1%}."
    return "\n\n".join([*("\n".join(_lines(each, top, lang)) for each in tunings), legend])


def _lines(tuning: Tuning, top: float, lang: str) -> Iterator[str]:
    number, rates, mark = tuning.number, tuning.rates, round(_BAR * tuning.average / top)

    def bar(value: int) -> str:
        drawn = ("#" * round(_BAR * rates[value].value / top)).ljust(_BAR)
        remarks = ["as written"] * (value == number.value) + ["near the average"] * (value in tuning.near)
        return f"{drawn[:mark]}|{drawn[mark:]}  {', '.join(remarks)}"

    yield f"{tuning.title(lang)}, at {number.source.place(number.node)}"
    columns = [
        ["Value", *map(str, rates)],
        ["Races", *(f"{tuning.records[value].races:,}" for value in rates)],
        figures("First %", list(rates.values())),
        ["", *map(bar, rates)],
    ]
    yield from (f"  {line}" for line in aligned(columns, names=3))
    if not tuning.near:
        nearest = min(rates, key=lambda value: abs(rates[value].value - tuning.average))
        yield f"  None of these is near the average; {nearest} comes nearest."
