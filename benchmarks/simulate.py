"""Measures `oracle simulate` beside magsim: `python benchmarks/simulate.py --magsim PYTHON`.

PYTHON is a Python 3.12.7 that has magsim. Rates are for one core, by processor time. Memory needs Linux or macOS.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from oracle.language.loader import load
from oracle.search.batches import simulate
from oracle.search.plan import Plan

NO_CHOICE = [
    "Baba Yaga", "Banana", "Blimp", "Centaur", "Coach", "Gunk", "Hare", "Heckler", "Huge Baby", "Inchworm", "Lackey",
    "Leaptoad", "Lovable Loser", "M.O.U.T.H.", "Party Animal", "Romantic", "Scoocher", "Sisyphus", "Skipper",
    "Stickler",
]  # fmt: skip
MAGSIM_BOARDS = {"mild": "Standard", "wild": "WildWilds"}
ROUNDS = 5
OUR_RACES, THEIR_RACES = 200_000, 200
RATES = [
    ("magical-athlete", "lookahead", 20_000),
    ("magical-athlete", "random", 200_000),
    ("office-tower", "lookahead", 20_000),
    ("jerrycan-race", "lookahead", 150_000),
    ("biathlon", "lookahead", 1_200),
]
TABLES = {
    "games of five": {"whole_games": True, "racers": 5},
    "games of five, drafted": {"whole_games": True, "racers": 5, "drafts": True},
    "games of two": {"whole_games": True, "racers": 2},
}


def our_rate(plan: Plan) -> tuple[float, float]:
    """Races a second, and turns a race."""
    simulate(replace(plan, races=1), workers=1)
    began = time.process_time()
    tally = simulate(plan, workers=1).tally
    return tally.races / (time.process_time() - began), tally.turns / tally.races


def their_rate(python: str, track: str, seed: int) -> tuple[float, float, str]:
    names = [name.replace(" ", "").replace("M.O.U.T.H.", "Mouth") for name in NO_CHOICE]
    script = Path(__file__).with_name("simulate_magsim.py")
    command = [python, str(script), MAGSIM_BOARDS[track], str(seed), str(THEIR_RACES), *names]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return THEIR_RACES / result["seconds"], result["turns"] / THEIR_RACES, result["version"]


def side_by_side(python: str) -> None:
    """The two take turns, so that a busy machine slows both."""
    program = load()
    cards = tuple(map(program.card_named, NO_CHOICE))
    for track in program.tracks:
        ours, theirs = [], []
        for seed in range(ROUNDS):
            ours.append(our_rate(Plan.of(program, OUR_RACES, seed=seed, cards=cards, tracks=(track,))))
            theirs.append(their_rate(python, track.name, seed))
        ratios = sorted(one[0] / other[0] for one, other in zip(ours, theirs, strict=True))
        print(f"Five racers from the {len(cards)} cards without a choice, on {track.name}:")
        for name, rounds in (("oracle", ours), (f"magsim {theirs[0][2]}", theirs)):
            rate, turns = (statistics.median(each[at] for each in rounds) for at in (0, 1))
            print(f"  {name:<14} {rate:>9,.0f} races/s, {turns:.1f} turns a race")
        print(f"  ratio          {statistics.median(ratios):>9,.0f} ({ratios[0]:,.0f} to {ratios[-1]:,.0f})")


def other_rates() -> None:
    for game, policy, races in RATES:
        program = load(game)
        print(f"{game}, policy {policy}, races a second:")
        for label, options in ({"single races": {}} | (TABLES if game == RATES[0][0] else {})).items():
            count = races // 4 if options else races
            print(f"  {label:<22} {our_rate(Plan.of(program, count, policy=policy, **options))[0]:>9,.0f}", flush=True)


def whole_command(*options: str) -> tuple[float, float]:
    """Seconds on the clock and the most MiB held, for a new process with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "oracle", "simulate", *options]
        began = time.perf_counter()
        process = subprocess.Popen(command, env=os.environ | {"ORACLE_CACHE": cache}, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{' '.join(command)} failed")
        return time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def whole_commands() -> None:
    for options in (("--races", "1000"), ()):
        times = [whole_command(*options)[0] for _ in range(ROUNDS)]
        label = " ".join(("oracle simulate", *options))
        print(f"{label}, cold cache: median {statistics.median(times):.1f} s, slowest {max(times):.1f} s")
    for races in ("100000", "1000000"):
        seconds, mebibytes = whole_command("--races", races)
        print(f"oracle simulate --races {races}: {seconds:.0f} s, {mebibytes:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--magsim", metavar="PYTHON", help="without it, there is no comparison")
    python = parser.parse_args().magsim
    # First, while this process is small: a child's peak memory counts what it was forked from.
    whole_commands()
    if python:
        side_by_side(python)
    other_rates()


if __name__ == "__main__":
    main()
