"""One seed gives the same figures wherever its races are played."""

import os
import signal
import sys

import pytest
from distributed import Client, LocalCluster

from oracle.language.errors import BadInput
from oracle.search import workers
from oracle.search.batches import simulate
from oracle.search.job import Job
from oracle.search.pilot import job_for
from oracle.search.tally import Tally
from tests.search.plans import plan


def local_cluster(size, **options):
    return LocalCluster(
        n_workers=size, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50, **options
    )


@pytest.mark.slow
@pytest.mark.parametrize("whole_games", [False, True])
def test_any_number_of_workers_gives_the_figures_of_one_batch(whole_games):
    planned = plan(701, whole_games=whole_games, seed=3)
    whole = job_for(planned).play(range(planned.races)).tally
    assert whole.races == planned.races
    for count in (1, 2, 7):
        assert simulate(planned, workers=count).tally == whole


def test_batches_add_up_in_any_order():
    job, total = Job.of(plan(1, policy="random")), Tally()
    for races in (range(400, 1000), range(1), range(1, 400)):
        total.include(job.play(races).tally)
    assert total == job.play(range(1000)).tally


@pytest.mark.slow
def test_a_cluster_gives_the_same_figures_even_when_a_worker_is_killed():
    planned = plan(30_000, policy="random", seed=5)
    expected, killed_at = simulate(planned).tally, []
    with local_cluster(2) as cluster, Client(cluster) as client:
        assert simulate(planned, scheduler=cluster.scheduler_address).tally == expected
        victim = next(iter(client.run(os.getpid).values()))

        def kill_once(played):
            if played > 1000 and not killed_at:
                os.kill(victim, signal.SIGKILL)
                killed_at.append(played)

        assert simulate(planned, scheduler=cluster.scheduler_address, progress=kill_once).tally == expected
    assert killed_at[0] < planned.races


def test_a_cluster_without_workers_and_then_without_a_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 1)
    with local_cluster(0) as cluster, pytest.raises(BadInput, match="has no workers"):
        address = cluster.scheduler_address
        simulate(plan(10), scheduler=address)
    with pytest.raises(BadInput, match="no Dask scheduler answers"):
        simulate(plan(10), scheduler=address)


def test_a_cluster_that_closes_in_mid_run_gives_no_figures(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 2)
    with local_cluster(1) as cluster, pytest.raises(BadInput, match="failed before the races were over"):
        simulate(plan(100_000), scheduler=cluster.scheduler_address, progress=lambda played: cluster.close())


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BadInput, match="`cluster` extra"):
        simulate(plan(10), scheduler="inproc://nowhere")
