"""Races versions of a card on the same deals and the same dice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import replace

from oracle.compiled.judgement import Judgement
from oracle.editing.versions import Versions
from oracle.language import ir
from oracle.search.job import Job, module_for
from oracle.search.pilot import judgement_for
from oracle.search.plan import Plan
from oracle.search.tally import CardRecord
from oracle.search.workers import cluster, threads

_GAMES_A_BATCH = 500


def plan_for(plan: Plan, versions: Versions, version: ir.Rule) -> Plan:
    """The plan's races, with this version in every one of them."""
    program = versions.program
    pool = (version.card, *sorted(card for card in plan.pool if card != versions.original.card))
    tracks = tuple(program.track_named(track.name) for track in plan.tracks)
    held_back = frozenset(range(len(program.cards)))
    table = plan.table and replace(plan.table, program=program, tracks=tracks, held_back=held_back)
    return replace(plan, program=program, pool=pool, featured=pool[:1], tracks=tracks, table=table)


def records(
    plan: Plan,
    versions: Versions,
    cards: Sequence[ir.Rule],
    progress: Callable[[int, int], None],
    workers: int | None = None,
    scheduler: str | None = None,
) -> dict[ir.Rule, CardRecord]:
    """The plan is for the game without the versions. Its players think of each as they do of the original."""
    if not cards:
        return {}
    plans = [plan_for(plan, versions, card) for card in cards]
    module = module_for(replace(plans[0], pool=(*(card.card for card in cards), *plans[0].pool[1:])))
    judgement = _extended(judgement_for(plan, module_for(plan)), versions) if plan.policy == "lookahead" else None
    jobs, size = [Job.of(each, module, judgement) for each in plans], _GAMES_A_BATCH * plan.game_length
    found = dict.fromkeys(cards, CardRecord())
    with threads(jobs[0], workers) if scheduler is None else cluster(jobs[0].prepare, scheduler, workers) as hired:
        running = {
            hired.executor.submit(job.play, range(first, min(first + size, plan.races))): card
            for card, job in zip(cards, jobs, strict=True)
            for first in range(0, plan.races, size)
        }
        total = len(running)
        for done, batch in enumerate(as_completed(running), start=1):
            card = running.pop(batch)
            found[card] += batch.result().tally.cards.get(card.card, CardRecord())
            progress(done, total)
    return found


def _extended(known: Judgement, versions: Versions) -> Judgement:
    original, added = versions.original.card, [each.card for each in versions.cards if each]

    def longer(strengths: tuple[int, ...]) -> tuple[int, ...]:
        return strengths and (*strengths, *[strengths[original - ir.NO_CARD]] * len(added))

    habits = {card: known.habits[original] for card in added if original in known.habits}
    return Judgement(longer(known.strengths), longer(known.draft_strengths), known.habits | habits)
