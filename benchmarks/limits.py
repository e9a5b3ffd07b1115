"""Measures each job with the box's cards and with ten times as many: `python benchmarks/limits.py [JOB…]`.

Each run is a new process. Time is that of the processor, workers included; memory is the peak of the largest process.
It needs Linux.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RULES = Path(__file__).resolve().parent.parent / "rules"
RACES = 20_000
TIMES = (1, 10)


def build_game(folder: Path, times: int) -> None:
    """The built-in game with each card `times` over, under new names, and two cases for each card."""
    shutil.copytree(RULES / "magical-athlete", folder, ignore=shutil.ignore_patterns("cases"))
    names = []
    for file in sorted((folder / "cards").glob("*.rules")):
        block = re.search(r"(?m)^card (.*)\n((?: .*\n|\n)*)", file.read_text(encoding="utf-8"))
        assert block is not None
        body = re.sub(r"(?m)^  name .*\n", "", block[2])
        names += [block[1], *(f"{block[1]} {copy}" for copy in range(2, times + 1))]
        for copy in range(2, times + 1):
            file.with_stem(f"{file.stem}-{copy}").write_text(f"card {block[1]} {copy}\n{body}", encoding="utf-8")
    cases = [
        {"racers": [{"card": "Blank", "at": at}, {"card": name, "at": 3}], "dice": [4] * 9, "expect": {"loop": False}}
        for name in names
        for at in (1, 9)
    ]
    (folder / "cases").mkdir()
    (folder / "cases" / "all.json").write_text(json.dumps(cases), encoding="utf-8")


def measure(arguments: list[str], cache: Path) -> tuple[float, float]:
    process = subprocess.Popen(
        [sys.executable, *arguments], env=os.environ | {"ORACLE_CACHE": str(cache)}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{arguments} ended with {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def jobs(game: Path) -> dict[str, list[str]]:
    def command(*words: object) -> list[str]:
        return ["-m", "oracle", *map(str, words), "--game", str(game)]

    return {
        "load": ["-c", "import oracle, sys; oracle.load(sys.argv[1])", str(game)],
        "ask": command("ask", "Centaur on 2, Banana on 4; Centaur rolls 3"),
        "test": command("test"),
        "simulate": command("simulate", "--races", RACES, "--seed", 1, "--workers", 1),
        "check": command("check", RULES / "examples" / "inch-pincher.rules"),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        games = [Path(name) / f"game-{times}" for times in TIMES]
        for game, times in zip(games, TIMES, strict=True):
            build_game(game, times)
        for job in sys.argv[1:] or jobs(games[0]):
            for state in ("empty cache", "again")[: 1 if job == "check" else 2]:
                small, large = (measure(jobs(game)[job], Path(name) / f"{job}-{game.name}") for game in games)
                figures = "   ".join(f"{seconds:6.2f} s {memory:5.0f} MiB" for seconds, memory in (small, large))
                print(f"{job + ', ' + state:<24}{figures}   time {large[0] / small[0]:4.1f} times", flush=True)


if __name__ == "__main__":
    main()
