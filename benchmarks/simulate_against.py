"""Measures simulated races beside those of another commit: `python benchmarks/simulate_against.py OTHER_PYTHON`.

OTHER_PYTHON has that commit installed. Rates are for one core, by processor time, once the rules are compiled.
The runs take many short turns, so that a busy machine slows them all alike.
"""

import json
import subprocess
import sys
import time

ROUNDS = 20
# The game, the policy, and the races of one round.
SINGLE = [
    ("magical-athlete", "lookahead", 1200),
    ("magical-athlete", "random", 12000),
    ("office-tower", "lookahead", 1200),
    ("jerrycan-race", "lookahead", 8000),
    ("biathlon", "lookahead", 64),
]
TABLES = {"5 players": {"racers": 5}, "5, drafted": {"racers": 5, "drafts": True}, "2 players": {"racers": 2}}


def serve(game: str, count: int, options: dict) -> None:
    """Plays a round for each line of input."""
    from oracle.language.loader import load

    try:
        from oracle.search.batches import simulate
        from oracle.search.plan import Plan
    except ImportError:
        # Where commit 9b7494f has them.
        from oracle.engine.simulation.plan import Plan
        from oracle.engine.simulation.run import simulate

    program = load(game)
    for seed, _ in enumerate(sys.stdin):
        plan, began = Plan.of(program, count, seed=seed, **options), time.process_time()
        races = simulate(plan, workers=1).tally.races
        print(races, time.process_time() - began, flush=True)


def compare(runs: dict[str, tuple[str, str, int, dict]]) -> None:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    servers = {
        label: subprocess.Popen([python, "-P", __file__, "--serve", json.dumps(task)], **pipes)
        for label, (python, *task) in runs.items()
    }
    rounds = {label: [] for label in runs}
    for _ in range(ROUNDS + 1):
        for label, server in servers.items():
            print(file=server.stdin, flush=True)
            rounds[label].append([*map(float, server.stdout.readline().split())])
    rates = {}
    for label, server in servers.items():
        server.communicate()
        races, seconds = map(sum, zip(*rounds[label][1:], strict=True))
        rates[label] = races / seconds
        print(f"  {label:<20} {rates[label]:>9,.0f} races/s  {rates[label] / rates['the other']:.2f}", flush=True)


def main(other: str) -> None:
    for game, policy, races in SINGLE:
        print(f"{game}, policy {policy}")
        task = (game, races, {"policy": policy})
        runs = {"the other": (other, *task), "single races": (sys.executable, *task)}
        for label, table in TABLES.items() if game == SINGLE[0][0] else ():
            options = {"policy": policy, "whole_games": True, **table}
            runs[f"games, {label}"] = (sys.executable, game, races // 4, options)
        compare(runs)


if __name__ == "__main__":
    serve(*json.loads(sys.argv[2])) if sys.argv[1] == "--serve" else main(sys.argv[1])
