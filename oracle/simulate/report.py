"""What `simulate` prints: a table for people, and JSON for programs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from oracle.compiled.protocol import MOST_TURNS
from oracle.engine.cases import Json
from oracle.engine.series import Table, looking_back, table_sizes
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.language.walking import nodes
from oracle.search.batches import Simulation
from oracle.search.estimates import Estimate, average, rate
from oracle.search.plan import Plan
from oracle.search.replay import last_position
from oracle.search.tally import CardRecord
from oracle.simulate.columns import aligned, figures
from oracle.simulate.partners import partners_json, partners_lines
from oracle.simulate.seating import players_json, players_lines, seats_json, seats_lines
from oracle.wording.steps import rule_label

_POLICIES = {
    "lookahead": "players look to the end of the turn, and go by measured strength where a pick pays only later",
    "random": "players take an option half of the time, and pick at random",
    "always": "players take every option, and pick at random",
    "never": "players decline every option, and pick at random when they must",
}
_MOST_CUTS_SHOWN = 5


@dataclass(frozen=True)
class Row:
    """One card that ran."""

    card: int
    rank: int
    is_new: bool
    record: CardRecord
    # `first`, `second`, `bronze` for each race, and in whole games `games_won`.
    estimates: dict[str, Estimate]
    # Its power looks back at earlier races, and these had none.
    needs_earlier_races: bool


def ranking(simulation: Simulation) -> list[Row]:
    """By the rate of first places. Equal rates share a rank."""
    plan, records = simulation.plan, simulation.tally.cards
    firsts = {card: record.first / record.races for card, record in records.items()}
    rows, marked = [], looking_back(plan.program) if plan.table is None and _has_later_races(plan.program) else ()
    for card in sorted(records, key=lambda card: (-firsts[card], card)):
        record = records[card]
        estimates = {
            "first": rate(record.first, record.races),
            "second": rate(record.second, record.races),
            "bronze": average(record.bronze, record.bronze_squared, record.races),
        }
        if plan.games:
            estimates["games_won"] = rate(record.games_won, record.races)
        rank = 1 + sum(other > firsts[card] for other in firsts.values())
        rows.append(Row(card, rank, card in plan.featured, record, estimates, card in marked))
    return rows


def _has_later_races(program: Program) -> bool:
    return any(Table(program, size).races > 1 for size in table_sizes(program))


def _lengths(lengths: Counter[int]) -> dict[str, Json] | None:
    if not (races := lengths.total()):
        return None
    turns = sorted(lengths)
    so_far = list(zip(turns, accumulate(lengths[length] for length in turns), strict=True))
    total, squares = (sum(count * length**power for length, count in lengths.items()) for power in (1, 2))
    mean = average(total, squares, races)

    def percentile(percent: int) -> int:
        return next(length for length, count in so_far if 100 * count >= percent * races)

    spread = {"shortest": turns[0], "p5": percentile(5), "median": percentile(50), "p95": percentile(95)}
    return {"mean": mean.value, "mean_interval": [mean.low, mean.high]} | spread | {"longest": turns[-1]}


def _stuck(simulation: Simulation) -> dict[str, Json] | None:
    """The first race that could not end."""
    if (race := simulation.tally.endless.first) is None:
        return None
    case = last_position(simulation.plan, race)
    cards = [racer.card for racer in case.racers]
    return {"race": race + 1, "track": case.track, "cards": cards, "case": case.to_json()}


# ---- JSON ----


def simulation_json(simulation: Simulation) -> dict[str, Json]:
    plan, tally, program = simulation.plan, simulation.tally, simulation.plan.program
    return {
        "races": tally.races,
        "turns": tally.turns,
        "seconds": simulation.seconds,
        "unfinished": tally.unfinished,
        "cards": [_row_json(row, simulation) for row in ranking(simulation)],
        "seats": seats_json(simulation),
        "players": players_json(simulation),
        "games": plan.games,
        "draft": plan.table is not None and plan.table.is_drafted,
        "racers": plan.racers,
        "tracks": [track.name for track in plan.tracks_run],
        "edition": program.edition,
        "readings": program.readings,
        "policy": plan.policy,
        "seed": plan.seed,
        "cannot_end": tally.endless.races,
        "too_long": tally.too_long.races,
        "past_a_limit": tally.past_a_limit.races,
        "stuck": _stuck(simulation),
        "length": _lengths(tally.lengths),
        "races_with_a_cut": tally.with_a_cut.races,
        "cuts": [
            {"rule": clause.rule.name, "clause": clause.heading, "races": cut.races}
            for clause, cut in simulation.cuts.items()
        ],
        "longest_chains": [
            {
                "length": chain.length,
                "race": chain.race + 1,
                "turn": chain.turn,
                "track": program.tracks[chain.track].name,
                "cards": [program.card_name(card) for card in chain.cards],
            }
            for chain in tally.chains
        ],
    }


def _row_json(row: Row, simulation: Simulation) -> dict[str, Json]:
    counts = {name: getattr(row.record, name) for name in ("races", *row.estimates)}
    intervals = {name: [estimate.low, estimate.high] for name, estimate in row.estimates.items()}
    return {
        "card": simulation.plan.program.card_name(row.card),
        **counts,
        "rank": row.rank,
        "new": row.is_new,
        "needs_earlier_races": row.needs_earlier_races,
        "intervals": intervals,
    } | ({"partners": partners_json(simulation, row.card)} if row.is_new else {})


# ---- Text ----


def heading(plan: Plan, lang: str) -> str:
    program = plan.program
    played = _counted(plan.races, "race")
    if plan.table:
        played = f"{_counted(plan.games, 'game')} of {_counted(plan.game_length, 'race')}"
        played += f", {_counted(plan.players, 'player')}{' who draft' * plan.table.is_drafted}"
    tracks = listed([track.rule.names.get(lang, track.name) for track in plan.tracks_run])
    edition = f", edition {program.edition}" if program.edition else ""
    return f"{played}, {_counted(plan.racers, 'racer')}, on {tracks}{edition}, seed {plan.seed}"


def simulation_text(simulation: Simulation, lang: str) -> str:
    plan, rows = simulation.plan, ranking(simulation)
    opening = [
        f"{plan.program.name}: {heading(plan, lang)}.",
        f"Policy {plan.policy}: {_POLICIES[plan.policy]}.",
    ]
    closing = [
        f"In brackets: 95% confidence intervals. An average card comes first in {1 / plan.racers:.1%} of its races."
    ]
    if any(row.needs_earlier_races for row in rows):
        closing.append("* Its power looks back at earlier races, and a single race has none. Measure it with --games.")
    has_cards = any(row.card != ir.NO_CARD for row in rows)
    paragraphs = (
        opening,
        [*_table(rows, plan, lang), *closing] * has_cards,
        seats_lines(simulation),
        players_lines(simulation, lang),
        _new_cards(rows, simulation, lang),
        [*_endings(simulation, lang), *_cuts(simulation, lang), *_chains(simulation, lang)],
        [f"{_counted(simulation.tally.turns, 'turn')} took {simulation.seconds:.2f} s."],
    )
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def _table(rows: Sequence[Row], plan: Plan, lang: str) -> Iterator[str]:
    titles = {"first": "First %", "second": "Second %", "bronze": "Bronze a race", "games_won": "Games won %"}
    columns = [
        ["", *(str(row.rank) for row in rows)],
        ["Card", *(_label(row, plan, lang) for row in rows)],
        ["Races", *(f"{row.record.races:,}" for row in rows)],
    ]
    for name in (name for name in rows[0].estimates if name not in _never_won(plan.program)):
        columns.append(figures(titles[name], [row.estimates[name] for row in rows], percent=name != "bronze"))
    return aligned(columns, names=1)


def _label(row: Row, plan: Plan, lang: str) -> str:
    return plan.program.card_name(row.card, lang) + " (new)" * row.is_new + " *" * row.needs_earlier_races


def _never_won(program: Program) -> set[str]:
    """The columns for which no rule of the game gives anything."""
    bodies = (*(each.body for each in program.actions.values()), *(each.body for each in program.reactions))
    written = {part.variable for part in nodes(bodies) if isinstance(part, ir.Write) and len(part.variable.range) > 1}
    columns = {"second": "runner-up", "bronze": "bronze"}
    return {column for column, name in columns.items() if program.variable_if_any(name) not in written}


def _new_cards(rows: Sequence[Row], simulation: Simulation, lang: str) -> Iterator[str]:
    for row in rows:
        if row.is_new:
            own = row.estimates["first"]
            others = [other.estimates["first"] for other in rows if other is not row]
            best = 1 + sum(other.low > own.high for other in others)
            worst = len(rows) - sum(other.high < own.low for other in others)
            doubt = f"; the intervals allow {best} to {worst}" if best < worst else ""
            name = simulation.plan.program.card_name(row.card, lang)
            yield f"{name} comes first in {own.value:.1%} of its races: rank {row.rank} of {len(rows)}{doubt}."
            yield from partners_lines(simulation, row.card, lang)


def _endings(simulation: Simulation, lang: str) -> Iterator[str]:
    tally = simulation.tally
    if length := _lengths(tally.lengths):
        yield (
            f"A race takes {length['mean']:.1f} turns on average. Nine in ten take {length['p5']} to {length['p95']},"
            f" and the longest took {length['longest']:,}."
        )
    if not tally.unfinished:
        yield "Every race ended."
    program = simulation.plan.program
    for count, fate in (
        (tally.too_long.races, f"had not ended after {MOST_TURNS:,} turns, although no stall was proved"),
        (tally.past_a_limit.races, "had a turn that passed a limit of the engine"),
        (tally.endless.races, "could not end, whatever the dice and choices"),
    ):
        if count:
            yield f"Unfinished: {_share(count, tally.races)} {fate}."
    if stuck := _stuck(simulation):
        track = program.track_named(stuck["track"])
        cards = ", ".join(program.card_name(program.card_named(name), lang) for name in stuck["cards"])
        yield f"  The first is race {stuck['race']}, on {track.rule.names.get(lang, track.name)}: {cards}"
        yield f"  As a case: {json.dumps(stuck['case'], ensure_ascii=False)}"


def _cuts(simulation: Simulation, lang: str) -> Iterator[str]:
    tally, cuts = simulation.tally, list(simulation.cuts.items())
    if not cuts:
        yield f"{'The cap' if simulation.plan.program.policies.cap_rule else 'The loop rule'} never had to cut."
        return
    # A cap counts only powers, so what stops a space is still the loop rule.
    cutters = sorted({"the cap" if clause.cap else "the loop rule" for clause, _ in cuts})
    yield f"{' or '.join(cutters).capitalize()} cut in {_share(tally.with_a_cut.races, tally.races)}. It skipped:"
    for clause, cut in cuts[:_MOST_CUTS_SHOWN]:
        yield f"  {_clause_name(clause, lang)}, in {_share(cut.races, tally.races)}"
    if rest := len(cuts[_MOST_CUTS_SHOWN:]):
        yield f"  and {rest} more, which --json lists"


def _clause_name(clause: ir.Clause, lang: str) -> str:
    return f"{rule_label(clause.rule, lang)} (`{clause.heading}`)"


def _chains(simulation: Simulation, lang: str) -> Iterator[str]:
    program = simulation.plan.program
    if simulation.tally.chains:
        yield "The longest chains, by the powers and spaces that one turn set off:"
    for chain in simulation.tally.chains:
        track = program.tracks[chain.track]
        cards = ", ".join(program.card_name(card, lang) for card in chain.cards)
        when = f"in turn {chain.turn} of" if chain.turn else "before"
        yield f"  {chain.length:,} {when} race {chain.race + 1}, on {track.rule.names.get(lang, track.name)}: {cards}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _share(count: int, races: int) -> str:
    share = f"{count / races:.2%}" if 10_000 * count >= races else "under 0.01%"
    return f"{_counted(count, 'race')} ({share})"
