"""Times `check --repair` and `simulate --tune`: `python benchmarks/repair.py [--tune] [--each] [--all | FILE…]`.

Each runs in a new process with an empty cache. The first repair, or with `--each` every one, is then written out and
given to the plain check, which must agree with what the repair claims. `--all` takes every defective card that we have.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from check import ROOT, cpu_seconds

EXAMPLES, TRIALS = ROOT / "rules" / "examples", ROOT / "tests" / "check" / "trials" / "defective"
USUAL = [
    *(EXAMPLES / f"{name}.rules" for name in ("inch-pincher", "rubber-ball", "stretcher-bearer", "prima-donna")),
    *(TRIALS / f"{name}.rules" for name in ("toll-keeper", "battery")),
]
OTHERS = [*(EXAMPLES / f"{name}.rules" for name in ("bad-omen", "pedometer", "cutpurse", "elbows")), *TRIALS.glob("*")]


def run(*arguments: object) -> tuple[dict, str]:
    with tempfile.TemporaryDirectory() as cache:
        began, spent = time.perf_counter(), cpu_seconds()
        command = [sys.executable, "-m", "oracle", *map(str, arguments), "--json"]
        done = subprocess.run(command, env=os.environ | {"ORACLE_CACHE": cache}, stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout), f"clock {time.perf_counter() - began:5.1f} s   CPU {cpu_seconds() - spent:5.1f} s"


def is_as_claimed(repair: dict) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "repaired.rules").write_text(repair["text"], encoding="utf-8", newline="")
        report, _ = run("check", path)
    left = {each["id"] for each in report["findings"] if each["severity"] != "note"}
    return left == set(repair["leaves"]) and all(each["verdict"] != "undecided" for each in report["properties"])


def main() -> int:
    files = [Path(each) for each in sys.argv[1:] if not each.startswith("--")]
    files = files or list(dict.fromkeys([*USUAL, *sorted(OTHERS) * ("--all" in sys.argv)]))
    failures = 0
    for path in files:
        if "--tune" in sys.argv:
            result, times = run("simulate", "--with", path, "--tune")
            print(f"{path.stem:<20} {times}   {len(result['tunings'])} values", flush=True)
            continue
        report, times = run("check", path, "--repair")
        repairs = {each["number"]: each for finding in report["findings"] for each in finding["repairs"]}
        print(f"{path.stem:<20} {times}   {len(repairs)} repairs", flush=True)
        failures += path in USUAL and not any(not each["leaves"] for each in repairs.values())
        for number, repair in sorted(repairs.items()):
            verdict = "" if number > 1 and "--each" not in sys.argv else "agreed" if is_as_claimed(repair) else "WRONG"
            failures += verdict == "WRONG"
            print(
                f"  {verdict:<6} {repair['change']:4.0%} leaves {len(repair['leaves'])}  {repair['summary']}",
                flush=True,
            )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
