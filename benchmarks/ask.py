"""Times `oracle ask --case` on one case, each time in a new process: `python benchmarks/ask.py`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 20
CASE = {
    "racers": [{"card": "Romantic", "at": 0}, {"card": "Scoocher", "at": 1}, {"card": "Banana", "at": 2}],
    "dice": [5],
}


def seconds(case: Path, cache: Path, *options: str) -> float:
    command = [sys.executable, "-m", "oracle", "ask", "--case", str(case), *options]
    began = time.perf_counter()
    subprocess.run(command, env=os.environ | {"ORACLE_CACHE": str(cache)}, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def report(label: str, times: list[float]) -> None:
    print(f"{label:<28} median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        case, card, cache = folder / "case.json", folder / "card.rules", folder / "cache-0"
        case.write_text(json.dumps(CASE))
        report("First run after installing", [seconds(case, folder / f"cache-{run}") for run in range(RUNS)])
        report("Rules unchanged", [seconds(case, cache) for _ in range(RUNS)])
        edited = []
        for run in range(RUNS):
            card.write_text(f"card Mine\n  modify my main move: +{run}\n")
            edited.append(seconds(case, cache, "--with", str(card)))
        report("A card was just edited", edited)


if __name__ == "__main__":
    main()
