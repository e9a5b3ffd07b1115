"""Runs the solver's tasks beside the searches, in other processes or on a Dask cluster. Jobs share nothing."""

from __future__ import annotations

import gc
import pickle
import sys
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import replace

from oracle.check.evidence import Evidence
from oracle.check.kind import Bench, Kind, Task
from oracle.check.kinds.balance import Balance
from oracle.check.kinds.conflict import Conflicts
from oracle.check.kinds.dead_rule import DeadRules
from oracle.check.kinds.edges import Edges
from oracle.check.kinds.empty_choice import EmptyChoices
from oracle.check.kinds.loop import Loops
from oracle.check.kinds.order import Seating
from oracle.check.kinds.promise import Promises
from oracle.check.kinds.range import Ranges
from oracle.check.kinds.stall import Stalls
from oracle.check.kinds.wording import Wording
from oracle.check.searches import add_sampling
from oracle.check.subject import Subject
from oracle.engine.limits import LimitReached
from oracle.language.program import Program
from oracle.search.instruments import Instruments
from oracle.search.processes import process_pool
from oracle.search.workers import cluster, cores

# Coverage comes first, so that it sees the card as it was written.
KINDS = (DeadRules, Loops, Stalls, Promises, Edges, Ranges, EmptyChoices, Seating, Conflicts, Balance, Wording)
Kinds = Collection[type[Kind]]
# Terms are built by recursion over the rules and the state's history.
_RECURSION_LIMIT = 20_000
# Each process holds its own solvers, so more would cost more memory than they save time.
_MOST_PROCESSES = 4


def instrumented(subject: Subject, wanted: Kinds) -> tuple[Program, list[Kind]]:
    """The same in every process."""
    instruments = Instruments(subject.program)
    kinds: list[Kind] = [kind(subject, instruments) for kind in KINDS if kind in wanted]
    add_sampling(instruments)
    return instruments.program(), kinds


def _job(packed: bytes, tasks: Sequence[tuple[int, Task]]) -> list[object]:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    subject, wanted = pickle.loads(packed)
    program, kinds = instrumented(subject, wanted)
    bench, results = Bench(subject, program), []
    for number, task in tasks:
        bench.allowance.steps = subject.budget.steps
        results.append(task.work(kinds[number], bench))
    return results


def _job_of_a_process(packed: bytes, tasks: Sequence[tuple[int, Task]]) -> list[object]:
    """It builds millions of terms that all live until it ends, so garbage is collected between jobs."""
    gc.disable()
    try:
        return _job(packed, tasks)
    finally:
        gc.enable()


def _is_installed() -> None:
    """Run on each worker first, where it fails if this package is missing."""


class Provers:
    def __init__(self, subject: Subject, wanted: Kinds, executor: Executor, is_own: bool) -> None:
        self._executor, self._job = executor, _job_of_a_process if is_own else _job
        # A cluster's workers do not have the user's files.
        self.nearby = executor if is_own else None
        # An executor would pack it in a thread of its own, while the searches add to what it has worked out.
        self._subject = pickle.dumps((replace(subject, ruleset=None), wanted))
        self._running: list[tuple[list[tuple[int, Task]], Future[list[object]]]] = []

    def begin(self, kinds: Sequence[Kind], evidence: Evidence, is_late: bool) -> None:
        tasks = [(number, task) for number, kind in enumerate(kinds) for task in kind.tasks(evidence, is_late)]
        for job in ([each for each in tasks if not each[1].is_long], *([each] for each in tasks if each[1].is_long)):
            if job:
                self._running.append((job, self._executor.submit(self._job, self._subject, job)))

    def finish(self, evidence: Evidence) -> None:
        for job, future in self._running:
            for (_, task), result in zip(job, future.result(), strict=True):
                evidence.proofs.setdefault(task.key, []).append(result)
        self._running = []


@contextmanager
def provers(subject: Subject, wanted: Kinds, scheduler: str | None) -> Iterator[Provers]:
    if scheduler is not None:
        with cluster(_is_installed, scheduler, None) as hired:
            yield Provers(subject, wanted, hired.executor, is_own=False)
        return
    try:
        with process_pool(min(cores(), _MOST_PROCESSES), _is_installed) as pool:
            # They start now, before the searches have threads.
            pool.submit(_is_installed)
            yield Provers(subject, wanted, pool, is_own=True)
    except BrokenExecutor:
        raise LimitReached("the system stopped one of the checker's processes, perhaps for lack of memory") from None
