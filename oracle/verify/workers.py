"""Runs the plans of several checks side by side, on all cores or on a Dask cluster.

A plan is a generator. It yields a batch of jobs, is sent their results in the same order, and returns
its findings and properties. So what it reports never depends on how many workers there were.
"""

from __future__ import annotations

import gc
import pickle
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from oracle.engine.interpreter import LimitReached
from oracle.search.processes import process_pool
from oracle.search.workers import cluster, cores
from oracle.verify.confirmed import Confirmed
from oracle.verify.findings import Finding, Property
from oracle.verify.journal import Journal, repr_of
from oracle.verify.prover import Prover
from oracle.verify.sat import Sat
from oracle.verify.solver import EFFORT, Solver
from oracle.verify.subject import Subject

Job = Callable[[Subject], Any]
Results = list[Finding | Property]
Plan = Generator[Sequence[Job], list[Any], Results]
Progress = Callable[[str, int, int], None]

# Terms are built by recursion over the rules and the state's history.
_RECURSION_LIMIT = 20_000
# Each worker holds its own solvers, so in a short check more would cost more memory than they save time.
_MOST_WORKERS = 4

_subject: Subject | None = None
# A cluster's worker may have several threads, and its summaries are not made to be shared.
_one_at_a_time = threading.Lock()


def _set_limits(subject: Subject) -> None:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    Solver.effort = int(EFFORT * subject.effort)
    Prover.usual_solver = Confirmed if subject.deep else Sat


def _prepare(subject: Subject) -> None:
    global _subject
    _subject = subject
    _set_limits(subject)
    # A job builds millions of terms that all live until it ends, so garbage is collected between jobs.
    gc.freeze()
    gc.disable()


def _work(job: Job) -> Any:
    assert _subject is not None
    try:
        return job(_subject)
    finally:
        gc.collect()
        gc.freeze()


@lru_cache(maxsize=1)
def _unpickled(subject: bytes) -> Any:
    return pickle.loads(subject)


def _work_remotely(subject: bytes, job: Job) -> Any:
    with _one_at_a_time:
        _set_limits(_unpickled(subject))
        return job(_unpickled(subject))


def _is_installed() -> None:
    """Run on each of a cluster's workers first, where it fails if this package is missing."""


class Workers:
    def __init__(self, submit: Callable[[Job], Future[Any]], journal: Journal, progress: Progress) -> None:
        self._submit, self._journal, self._progress = submit, journal, progress
        self._running: dict[Future[Any], Job] = {}
        self._started: dict[str, Future[Any]] = {}

    def _start(self, job: Job) -> Future[Any]:
        """A job that two plans ask for is done once."""
        if (name := repr_of(job)) in self._started:
            return self._started[name]
        if name in self._journal.results:
            future: Future[Any] = Future()
            future.set_result(self._journal.results[name])
        else:
            self._running[future := self._submit(job)] = job
        self._started[name] = future
        return future

    def run(self, plans: Sequence[Plan]) -> Results:
        results: list[Results] = [[] for _ in plans]
        batches: dict[int, list[Future[Any]] | None] = dict.fromkeys(range(len(plans)))
        while batches:
            ready = [
                number for number, batch in batches.items() if not any(each in self._running for each in batch or ())
            ]
            for number in ready:
                batch = batches.pop(number)
                try:
                    jobs = (
                        next(plans[number]) if batch is None else plans[number].send([each.result() for each in batch])
                    )
                    batches[number] = list(map(self._start, jobs))
                except StopIteration as finished:
                    results[number] = finished.value
            self._progress("Checking", len(self._started) - len(self._running), len(self._started))
            for future in wait(self._running, timeout=0 if ready else 1, return_when=FIRST_COMPLETED).done:
                self._journal.enter(self._running.pop(future), future.result())
        return [result for each in results for result in each]


@contextmanager
def hire(subject: Subject, progress: Progress, scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler is not None:
        with cluster(_is_installed, scheduler, None) as hired:
            shipped = pickle.dumps(subject)
            yield Workers(lambda job: hired.executor.submit(_work_remotely, shipped, job), Journal(subject), progress)
        return
    try:
        with process_pool(cores() if subject.deep else min(cores(), _MOST_WORKERS), _prepare, subject) as pool:
            yield Workers(lambda job: pool.submit(_work, job), Journal(subject), progress)
    except BrokenExecutor:
        raise LimitReached("the system stopped one of the checker's processes, perhaps for lack of memory") from None
