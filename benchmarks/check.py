"""Times `oracle check` in a new process: `python benchmarks/check.py [NAME…]`, where `box` is the printed game.

The cache holds the game, as after any earlier command, and nothing of the card. CPU time is summed over the command's
processes. Memory is their highest total, in which a page that they share counts once. It needs Linux.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from itertools import count, takewhile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parent.parent
FOLDERS = ("rules/examples", "rules/cookbook", "tests/check/trials/defective", "tests/check/trials/harmless")
ORACLE = (sys.executable, "-m", "oracle")


def resident_mib(pid: int) -> float:
    try:
        kib = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        children = [each for file in Path(f"/proc/{pid}/task").glob("*/children") for each in file.read_text().split()]
    except (OSError, IndexError):
        return 0
    return kib / 1024 + sum(resident_mib(int(child)) for child in children)


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(label: str, *arguments: str) -> tuple[float, float | None]:
    """The time that it took, and that until its first finding."""
    with tempfile.TemporaryFile() as errors:
        began, spent, peak, first = time.perf_counter(), cpu_seconds(), 0.0, None
        process = subprocess.Popen([*ORACLE, "check", *arguments], stdout=subprocess.DEVNULL, stderr=errors)
        for beat in takewhile(lambda _: process.poll() is None, count()):
            # Reading it takes a share of a core.
            peak = max(peak, resident_mib(process.pid)) if beat % 10 == 0 else peak
            first = first or (time.perf_counter() - began if os.fstat(errors.fileno()).st_size else None)
            time.sleep(0.05)
    clock, cpu = time.perf_counter() - began, cpu_seconds() - spent
    found = f"   first finding {first:.1f} s" if first else ""
    figures = f"clock {clock:5.1f} s   CPU {cpu:5.1f} s {peak:6.0f} MiB   exit {process.returncode}"
    print(f"{label:<22} {figures}{found}", flush=True)
    return clock, first


def main(names: list[str]) -> None:
    # As pip does when it installs the package.
    compileall.compile_dir(ROOT / "oracle", quiet=1)
    subprocess.run([*ORACLE, "cards"], stdout=subprocess.DEVNULL, check=True)
    paths = [path for folder in FOLDERS for path in sorted((ROOT / folder).glob("*.rules"))]
    if runs := [measure(path.stem, str(path)) for path in paths if path.stem in names or not names]:
        clocks, firsts = [clock for clock, _ in runs], [first for _, first in runs if first]
        print(f"{len(runs)} cards: median {median(clocks):.1f} s, most {max(clocks):.1f} s")
        print(f"first finding: median {median(firsts):.1f} s, most {max(firsts):.1f} s" if firsts else "no finding")
    if "box" in names or not names:
        measure("the printed box")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ORACLE_CACHE"] = cache
        main(sys.argv[1:])
