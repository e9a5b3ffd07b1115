"""Ctrl-C is heard inside a solver, and no worker outlives its parent."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support import ROOT, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")

# Every process holds the same standard output, so that ends only when the last of them has.
BUSY_POOL = """
import sys, time
from oracle.search import processes

def work():
    print("working", flush=True)
    time.sleep(600)

if __name__ == "__main__":
    processes.START_METHOD = sys.argv[1]
    with processes.process_pool(2, int) as pool:
        for job in [pool.submit(work) for _ in range(3)]:
            job.result()
"""
# No solver factors this in a lifetime.
HARD_QUESTION = """
import os, signal, threading
from oracle.symbolic.z3_library import solved, z3

a, b = z3.BitVecs("a b", 256)
solver = z3.SolverFor("QF_BV")
solver.add(a * b == (2**127 - 1) * (2**107 - 1), *(z3.And(z3.UGT(x, 1), z3.ULT(x, 2**128)) for x in (a, b)))
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
print(solved(solver, solver.check))
"""
IN_A_DESTRUCTOR = """
import signal, time
class Slow:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
Slow()
for _ in range(6000):
    time.sleep(0.01)
"""


def python(*arguments):
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "preexec_fn": heed_ctrl_c}
    return subprocess.Popen([sys.executable, *arguments], env=os.environ | {"PYTHONPATH": str(ROOT)}, **options)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("end", ["SIGKILL", "SIGINT"])
def test_workers_end_with_their_parent(tmp_path, method, end):
    parent = python(write(tmp_path / "pool.py", BUSY_POOL), method)
    assert parent.stdout.read(16).count("working") == 2
    parent.send_signal(signal.Signals[end])
    assert parent.communicate(timeout=60)[0] == ""


@pytest.mark.parametrize("work", [HARD_QUESTION, IN_A_DESTRUCTOR], ids=["z3", "destructor"])
def test_ctrl_c_exits_with_130(work):
    command = python(
        "-c", f"from oracle.cli import launch\nlaunch._launch = lambda: exec({work!r}, {{}})\nlaunch.launch()"
    )
    try:
        assert (*command.communicate(timeout=60), command.returncode) == ("", "", 130)
    finally:
        command.kill()
