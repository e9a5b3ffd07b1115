"""Times `oracle check` in a new process with an empty cache: `python benchmarks/check.py [--deep | --cookbook]`.

CPU time is summed over the command's processes. Memory is their highest total, though they share some of it.
It needs Linux.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "rules" / "examples"


def resident_mib(pid: int) -> float:
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = [each for file in Path(f"/proc/{pid}/task").glob("*/children") for each in file.read_text().split()]
    except (OSError, IndexError):
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20 + sum(resident_mib(int(child)) for child in children)


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(label: str, *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as cache:
        command, began, peak = [sys.executable, "-m", "oracle", "check", *arguments], time.perf_counter(), 0.0
        spent = cpu_seconds()
        process = subprocess.Popen(command, env=os.environ | {"ORACLE_CACHE": cache}, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, resident_mib(process.pid))
            time.sleep(0.05)
    clock, cpu = time.perf_counter() - began, cpu_seconds() - spent
    print(
        f"{label:<20} clock {clock:5.1f} s   CPU {cpu:5.1f} s {peak:6.0f} MiB   exit {process.returncode}", flush=True
    )


def main() -> None:
    # As pip does when it installs the package.
    compileall.compile_dir(EXAMPLES.parent.parent / "oracle", quiet=1)
    if sys.argv[1:] == ["--deep"]:
        # It acts while it waits and has no loop, so it is swept with every two other cards.
        measure("cutpurse, deep", str(EXAMPLES / "cutpurse.rules"), "--deep")
        return
    if sys.argv[1:] == ["--cookbook"]:
        for path in sorted(EXAMPLES.with_name("cookbook").glob("*.rules")):
            measure(path.stem, str(path))
        return
    for path in sorted(EXAMPLES.glob("*.rules")):
        measure(path.stem, str(path))
    measure("the printed box")


if __name__ == "__main__":
    main()
