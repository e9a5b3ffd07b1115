"""The one shrinker. Hypothesis makes a case as small as it can be while it still shows something.

A case becomes a row of knobs, each with its settings from the simplest to the one that it has now. A knob reads one
byte, and any byte beyond its settings leaves it alone. So nearly every string of bytes is the case itself, Hypothesis
meets that at once, and a lower string is a simpler case.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import le
from typing import Any

from oracle.engine.cases import Case, Entrant, Json
from oracle.engine.improvising import improvise
from oracle.engine.outcome import Outcome
from oracle.engine.renaming import with_another, with_racers, without_power
from oracle.language import ir
from oracle.language.footprints import holdings
from oracle.language.program import BLANK, Program
from oracle.search.hypothesis_library import HealthCheck, NoSuchExample, Phase, find, settings, st

Shows = Callable[[Outcome], bool]
# Its sort, then what it is of.
Knob = tuple[Any, ...]
_GONE = object()
_MOST_KNOBS_OF_A_SORT = 16
_FIRINGS_OF_A_SHORT_CASE = 30
_SETTINGS = settings(
    database=None,
    max_examples=200,
    deadline=None,
    phases=(Phase.generate, Phase.shrink),
    suppress_health_check=list(HealthCheck),
)


class _Smallest(BaseException):
    """Ends Hypothesis's search, which would take any `Exception` for one more failure to shrink."""


def shrink(
    program: Program,
    outcome: Outcome,
    shows: Shows,
    *,
    needs: Collection[int] | None = None,
    keeps_the_board: bool = False,
    tries: int = 150,
) -> Outcome:
    """The fewest racers, then the fewest powers, then the least set-up. It plays at most `tries` short cases.

    With `keeps_the_board`, every racer keeps its card and its space, and only what is noted beside the board goes.
    `needs` is a guess at the cards that have to stay.
    """
    most_firings = 2 * len(outcome.trace.firings) + _FIRINGS_OF_A_SHORT_CASE

    def tried_with(chosen: dict[Knob, Any]) -> Outcome | None:
        nonlocal tries
        again = improvise(program, _built(program, outcome.case, chosen), most_firings=most_firings)
        tries -= 1 + (len(again.trace.firings) // _FIRINGS_OF_A_SHORT_CASE if again else 0)
        return again if again and shows(again) else None

    # Most of a position from a race is beside the point, and saying so at once spares Hypothesis a turn for each part.
    for sort in ("state", "memory", "tripped", "bronze"), ("state",), ("card",) * (needs is not None):
        cards = outcome.names.race.cards
        knobs = {name: options for name, options in _knobs(outcome, keeps_the_board) if len(options) > 1}
        plain = {
            name: options[0]
            for name, options in knobs.items()
            if name[0] in sort and (name[0] != "card" or cards[name[1]] not in (needs or ()))
        }
        outcome = (tried_with(plain) if plain else None) or outcome
    knobs = {name: options for name, options in _knobs(outcome, keeps_the_board) if len(options) > 1}
    if not knobs:
        return outcome
    original = best = tuple(len(options) - 1 for options in knobs.values())
    tried: dict[tuple[int, ...], Outcome | None] = {original: outcome}
    # Each knob and setting that, by itself, spoils the best case so far.
    spoiling: set[tuple[int, int]] = set()

    def is_shown(row: bytes) -> bool:
        nonlocal best
        if tries <= 0 or len(spoiling) == sum(best):
            raise _Smallest
        turned = tuple(map(min, row, original))
        changes = {(knob, at) for knob, at in enumerate(turned) if at != best[knob]}
        # Hypothesis also swaps bytes about, which for knobs is a shot in the dark.
        is_simpler = all(map(le, turned, best))
        if turned not in tried:
            chosen = {name: knobs[name][at] for name, at in zip(knobs, turned, strict=True)}
            tried[turned] = tried_with(chosen) if is_simpler and spoiling.isdisjoint(changes) else None
        if is_simpler and changes and tried[turned]:
            best = turned
            spoiling.clear()
        elif is_simpler and len(changes) == 1:
            spoiling.update(changes)
        return tried[turned] is not None

    with suppress(NoSuchExample, _Smallest):
        find(st.binary(min_size=len(knobs), max_size=len(knobs)), is_shown, settings=_SETTINGS, random=random.Random(0))
    return tried[best] or outcome


def _knobs(outcome: Outcome, keeps_the_board: bool) -> Iterator[tuple[Knob, Sequence[Any]]]:
    case, race = outcome.case, outcome.names.race
    program = race.program
    powers = {each.clause.rule.card for each in program.reactions} - {ir.NO_CARD}
    held = [each for each in holdings(program) if len(each.indices) == 1]
    if not keeps_the_board:
        yield from ((("seat", seat), (_GONE, None)) for seat in range(1, len(case.racers)))
        for seat, racer in enumerate(case.racers):
            if race.cards[seat] in powers:
                # A racer who has only borrowed a power can give its seat to the card that lent it.
                lent = {race.read(each, seat) for each in held}
                lent |= {each.reaction.clause.rule.card for each in outcome.trace.firings if each.owner == seat}
                others = (other for other in range(len(race.cards)) if other != seat)
                lent -= {race.read(each, other) for other in others for each in held}
                lenders = [program.card_name(card) for card in sorted(lent - {ir.NO_CARD, *race.cards})]
                yield ("card", seat), (BLANK, *lenders, racer.card)
    yield from ((("state", name), (_GONE, value)) for name, value in case.state.items())
    for seat, racer in enumerate(case.racers):
        yield from ((("memory", seat, name), (_GONE, value)) for name, value in racer.memory.items())
        yield ("tripped", seat), sorted({False, racer.tripped})
        yield ("bronze", seat), sorted({min(each, racer.bronze) for each in (0, 1, 2, 3, 5, racer.bronze)})
    if keeps_the_board:
        return
    yield ("track",), list(dict.fromkeys((program.tracks[0].name, case.track)))
    yield ("turns",), sorted({min(each, case.turns) for each in (0, 1, 2, 4, 8, 16, case.turns)})
    if case.turns <= 1:
        choices = enumerate(case.choices[:_MOST_KNOBS_OF_A_SORT])
        yield from ((("answer", at), (False, answer)) for at, (_, answer) in choices if answer is not False)
        dice = enumerate(case.dice[:_MOST_KNOBS_OF_A_SORT])
        yield from ((("die", at), sorted({1, die})) for at, die in dice if isinstance(die, int) and die > 1)
    if spaces := [at for racer in case.racers if (at := _on_the_track(program, racer.at)) is not None]:
        yield ("shift",), sorted({-min(spaces), min(1 - min(spaces), 0), min(3 - min(spaces), 0), 0})


def _on_the_track(program: Program, at: int | None) -> int | None:
    return at if at != program.variable_named("space").range.high else None


def _built(program: Program, case: Case, chosen: dict[Knob, Any]) -> Case:
    gone = [seat for seat in range(len(case.racers)) if chosen.get(("seat", seat)) is _GONE]
    gone = gone[: max(len(case.racers) - program.seats[0], 0)]
    cards = {racer.card: chosen.get(("card", seat), racer.card) for seat, racer in enumerate(case.racers)}
    absent = {case.racers[seat].card for seat in gone}
    # The renaming of a racer follows into memories, but not into the game's own variables.
    changed = absent | {old for old, new in cards.items() if old != new}

    def entrant(seat: int, racer: Entrant) -> Entrant:
        kept = (name for name in racer.memory if chosen.get(("memory", seat, name)) is not _GONE)
        return Entrant(
            racer.card,
            racer.at if (at := _on_the_track(program, racer.at)) is None else at + chosen.get(("shift",), 0),
            chosen.get(("tripped", seat), racer.tripped),
            chosen.get(("bronze", seat), racer.bronze),
            {name: racer.memory[name] for name in kept if not _names(racer.memory[name], absent)},
        )

    case = replace(
        case,
        track=chosen.get(("track",), case.track),
        turns=chosen.get(("turns",), case.turns),
        state={
            key: value
            for key, value in case.state.items()
            if chosen.get(("state", key)) is not _GONE and not _names(value, changed)
        },
        dice=tuple(chosen.get(("die", at), die) for at, die in enumerate(case.dice)),
        choices=tuple((by, chosen.get(("answer", at), answer)) for at, (by, answer) in enumerate(case.choices)),
    )
    case = with_racers(program, case, [entrant(*each) for each in enumerate(case.racers) if each[0] not in gone])
    for old, new in cards.items():
        if old != new and old not in absent:
            case = without_power(program, case, old) if new == BLANK else with_another(program, case, old, new)
    return case


def _names(value: Json, racers: set[str]) -> bool:
    if isinstance(value, dict):
        return _names([*value, *value.values()], racers)
    return any(_names(each, racers) for each in value) if isinstance(value, list) else value in racers
