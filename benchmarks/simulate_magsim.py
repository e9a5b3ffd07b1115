"""Times magsim for `simulate.py`, under the Python that has it: `python simulate_magsim.py BOARD SEED RACES NAME...`.

It runs magsim's engine alone, with its log and its statistics switched off.
"""

import json
import logging
import random
import sys
import time
from importlib.metadata import version

from magsim.engine.board import BOARD_DEFINITIONS
from magsim.engine.scenario import GameScenario, RacerConfig

RACERS = 5
# Where oracle first looks whether a race can end at all.
MOST_TURNS = 250


def race(board: str, names: list[str], seed: int) -> int:
    scenario = GameScenario(
        [RacerConfig(seat, name) for seat, name in enumerate(names)], board=BOARD_DEFINITIONS[board](), seed=seed
    )
    scenario.engine.verbose = False
    turns = 0
    while scenario.state.race_active and turns < MOST_TURNS:
        scenario.run_turn()
        turns += 1
    return turns


def main() -> None:
    board, seed, races, *pool = sys.argv[1:]
    logging.disable()
    chance, began = random.Random(seed), time.process_time()
    turns = sum(race(board, chance.sample(pool, RACERS), chance.getrandbits(32)) for _ in range(int(races)))
    print(json.dumps({"version": version("magsim"), "turns": turns, "seconds": time.process_time() - began}))


if __name__ == "__main__":
    main()
