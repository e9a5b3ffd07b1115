"""Runs the plans of several checks side by side, on all cores.

A plan is a generator. It yields a batch of jobs, is sent their results in the same order, and returns
its findings and properties. So what it reports never depends on how many workers there were.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

from oracle.verify.findings import Finding, Property
from oracle.verify.solver import EFFORT, Solver
from oracle.verify.subject import Subject

Job = Callable[[Subject], Any]
Results = list[Finding | Property]
Plan = Generator[Sequence[Job], list[Any], Results]
Progress = Callable[[str, int, int], None]

# Terms are built by recursion over the rules and the state's history.
_RECURSION_LIMIT = 20_000
# Each worker holds its own Z3, so more would cost more memory than they save time.
_MOST_WORKERS = 4

_subject: Subject | None = None


def _prepare(subject: Subject) -> None:
    global _subject
    _subject = subject
    sys.setrecursionlimit(_RECURSION_LIMIT)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Solver.effort = int(EFFORT * subject.effort)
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


@contextmanager
def _pool(subject: Subject, workers: int | None) -> Iterator[ProcessPoolExecutor]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers or min(cores, _MOST_WORKERS), context, _prepare, (subject,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def run_plans(subject: Subject, plans: Sequence[Plan], progress: Progress, workers: int | None = None) -> Results:
    results: list[Results] = [[] for _ in plans]
    batches: dict[int, list[Future[Any]]] = {number: [] for number in range(len(plans))}
    started: set[int] = set()
    submitted = 0
    with _pool(subject, workers) as pool:
        while batches:
            for number in [number for number, batch in batches.items() if all(each.done() for each in batch)]:
                answers = [future.result() for future in batches.pop(number)]
                try:
                    jobs = plans[number].send(answers) if number in started else next(plans[number])
                except StopIteration as finished:
                    results[number] = finished.value
                    continue
                started.add(number)
                batches[number], submitted = [pool.submit(_work, job) for job in jobs], submitted + len(jobs)
            running = [future for batch in batches.values() for future in batch if not future.done()]
            progress("Checking", submitted - len(running), submitted)
            if not any(all(each.done() for each in batch) for batch in batches.values()):
                wait(running, timeout=1, return_when=FIRST_COMPLETED)
    return [result for each in results for result in each]
