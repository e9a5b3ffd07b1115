"""A command works under a cap on its memory, and says so when it runs out."""

import json
import os
import signal
import subprocess
import sys

import pytest

from oracle.check import proving
from tests.support import ROOT, oracle

CHECK = ("check", ROOT / "rules/examples/pinball.rules", "--cards", "Gunk")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_the_compiled_engine_plays_the_same_races_within_two_gibibytes_of_addresses():
    import resource

    command = ["simulate", "--races", "50", "--workers", "1", "--json"]
    capped = subprocess.run(
        [sys.executable, "-m", "oracle", *command],
        cwd=ROOT,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
    )
    assert capped.returncode == 0, capped.stderr
    untimed = {"seconds": 0}
    assert json.loads(capped.stdout) | untimed == oracle(*command).json | untimed


def killed(*job):
    os.kill(os.getpid(), signal.SIGKILL)


def refused(*job):
    raise MemoryError


@pytest.mark.slow
@pytest.mark.parametrize("job", [killed, refused])
def test_a_check_that_runs_out_of_memory_is_undecided(monkeypatch, job):
    monkeypatch.setattr(proving, "_job_of_a_process", job)
    run = oracle(*CHECK)
    assert (run.code, run.out) == (3, "") and run.err.startswith("undecided: ") and "memory" in run.err
