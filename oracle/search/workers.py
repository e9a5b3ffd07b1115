"""Who plays the batches: this machine's cores, or a Dask cluster."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from oracle.language.errors import BadInput
from oracle.search.job import Job

MOST_WORKERS = 1024

_PATIENCE_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    executor: Executor
    # How many batches may be out at once.
    room: Callable[[], int]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def threads(job: Job, count: int | None) -> Iterator[Workers]:
    """Threads are enough, because a batch runs outside Python."""
    size = _checked(count) or cores()
    job.prepare()
    executor = ThreadPoolExecutor(size)
    try:
        yield Workers(executor, lambda: 2 * size)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def cluster(prepare: Callable[[], None], address: str, count: int | None) -> Iterator[Workers]:
    """Dask plays a lost worker's batches again elsewhere, and each batch is counted once, when it comes back."""
    count = _checked(count)
    if not address.strip():
        raise BadInput("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        import distributed
    except ImportError:
        raise BadInput('--scheduler needs Dask; install the `cluster` extra, as in pip install ".[cluster]"') from None
    try:
        client = distributed.Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"no Dask scheduler answers at `{address}`: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise BadInput(f"the cluster at `{address}` has no workers") from None
        try:
            client.run(prepare)
            # Workers come and go, so they are counted again for each batch.
            yield Workers(client.get_executor(pure=False), lambda: count or 2 * max(sum(client.nthreads().values()), 1))
        except ImportError as error:
            raise BadInput(f"the cluster's scheduler and workers need this version of oracle: {error}") from None
        except (OSError, CancelledError, distributed.KilledWorker) as error:
            raise BadInput(f"the cluster at `{address}` failed before the races were over: {error}") from None


def _checked(count: int | None) -> int | None:
    if count is not None and not 1 <= count <= MOST_WORKERS:
        raise BadInput(f"the number of workers runs from 1 to {MOST_WORKERS:,}, not {count}")
    return count
