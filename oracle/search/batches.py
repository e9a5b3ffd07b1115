"""Spreads a plan's races over workers, and adds up what comes back."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from oracle.language import ir
from oracle.search.job import Batch, Job, module_for
from oracle.search.pilot import job_for
from oracle.search.plan import Plan
from oracle.search.replay import game_played
from oracle.search.tally import Occurrence, Tally
from oracle.search.workers import Workers, cluster, threads

# Long enough to hide the cost of handing a batch out, and short enough for progress and Ctrl-C.
_BATCH_SECONDS = 0.2
_FIRST_BATCH = 64


@dataclass(frozen=True)
class Simulation:
    plan: Plan
    tally: Tally
    # The races in which the loop rule cut each clause, most first.
    cuts: dict[ir.Clause, Occurrence]
    # Spent racing, compiling aside.
    seconds: float


def simulate(
    plan: Plan,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], None] = lambda races_played: None,
) -> Simulation:
    """On every core, on as many as `workers`, or on a Dask cluster. The figures are the same on any of them."""
    job = job_for(plan)
    with threads(job, workers) if scheduler is None else cluster(job.prepare, scheduler, workers) as hired:
        began = time.perf_counter()
        tally = _play(plan, job, hired, progress)
        seconds = time.perf_counter() - began
    if tally.unplayable.first is not None:
        # The interpreter can say why.
        list(game_played(plan, tally.unplayable.first))
    clauses = module_for(plan).clauses
    cuts = sorted(tally.cuts.items(), key=lambda cut: (-cut[1].races, cut[0]))
    return Simulation(plan, tally, {clauses[number]: races for number, races in cuts}, seconds)


def _play(plan: Plan, job: Job, workers: Workers, progress: Callable[[int], None]) -> Tally:
    """Only a few batches are out at a time, so memory does not grow with the number of races."""
    total, handed_out, size = Tally(), 0, _FIRST_BATCH
    running: set[Future[Batch]] = set()
    while total.races < plan.races:
        while handed_out < plan.races and len(running) < (room := workers.room()):
            games = max(min(size, (plan.races - handed_out) // room + _FIRST_BATCH) // plan.game_length, 1)
            races = range(handed_out, min(handed_out + games * plan.game_length, plan.races))
            running.add(workers.executor.submit(job.play, races))
            handed_out = races.stop
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for batch in (future.result() for future in done):
            total.include(batch.tally)
            size = min(4 * size, 1 + int(batch.tally.races * _BATCH_SECONDS / max(batch.seconds, 1e-6)))
        progress(total.races)
    return total
