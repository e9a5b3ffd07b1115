"""Lets `oracle conform` test magsim. Run it under a Python that has magsim 1.1.2:

oracle conform --edition 2026 --reading negative-move=zero --run "python examples/magsim_adapter.py"
"""

import json
import logging
import random
import re
import sys
from collections import defaultdict, deque
from typing import Any

from magsim.core.agent import Agent
from magsim.core.registry import RACER_ABILITIES
from magsim.core.state import GameRules, GameState, LogContext, RacerState
from magsim.engine.board import BOARD_DEFINITIONS
from magsim.engine.game_engine import GameEngine

Json = dict[str, Any]

FINISH = 30
BOARDS = {"mild": "Standard", "wild": "WildWilds"}
NAMES = {name.lower(): name for name in RACER_ABILITIES}
# magsim has no racer without a power. A blank takes this name, and `Engine` gives it nothing.
BLANK = "Blank"
# Their powers come before the race, which a case leaves out.
AS_BLANK = ("egg", "twin")


class Unplayable(Exception):
    """magsim asked for a die or an answer that the case does not hold."""


class Unsupported(Exception):
    """magsim has no way to be told this."""


class Engine(GameEngine):
    def instantiate_racer_abilities(self, racer_name: str) -> list[Any]:
        return [] if racer_name == BLANK else super().instantiate_racer_abilities(racer_name)


class Dice(random.Random):
    def __init__(self, faces: list[int]) -> None:
        super().__init__(0)
        self.faces = deque(faces)

    def randint(self, a: int, b: int) -> int:
        if not self.faces:
            raise Unplayable("it rolls more dice than the case has")
        return self.faces.popleft()


class Player(Agent):
    """Gives one racer's answers in order. With none left, it declines."""

    def __init__(self, answers: deque[Any], names: list[str]) -> None:
        self.answers, self.names = answers, names

    def make_boolean_decision(self, engine: GameEngine, ctx: Any) -> bool:
        return bool(self.answers) and self.answers.popleft() is not False

    def make_selection_decision(self, engine: GameEngine, ctx: Any) -> Any:
        options = {self.names[each.idx] if isinstance(each, RacerState) else each: each for each in ctx.options}
        if ctx.source.name == "CopyLead":
            # magsim asks again at every move; a case answers only when the leaders change.
            if len(options) > 1:
                raise Unsupported("Copycat picks among tied leaders")
            return ctx.options[0]
        if not options:
            return None
        answer = self.answers.popleft() if self.answers else False
        if ctx.source.name == "MastermindPredict" and not (isinstance(answer, str) and answer in options):
            raise Unsupported("Mastermind names nobody, or itself")
        if isinstance(answer, bool):
            return ctx.options[0] if answer else None
        if answer not in options:
            raise Unplayable(f"{ctx.source.name} does not offer {answer}")
        return options[answer]


def magsim_name(card: str) -> str:
    key = re.sub("[^a-z]", "", card.lower())
    if key in (BLANK.lower(), *AS_BLANK):
        return BLANK
    if key not in NAMES:
        raise Unsupported(f"it has no {card}")
    return NAMES[key]


def lay_out(case: Json) -> GameEngine:
    names, answers = [racer["card"] for racer in case["racers"]], defaultdict(deque)
    for choice in case.get("choices", ()):
        answers[choice["by"]].append(choice["answer"])
    racers = [
        RacerState(
            seat,
            magsim_name(racer["card"]),
            position=racer["at"],
            tripped=racer.get("tripped", False),
            eliminated=racer["at"] is None,
            finish_position=1 if racer["at"] == FINISH else None,
        )
        for seat, racer in enumerate(case["racers"])
    ]
    # With no prizes, magsim's points are the bronze.
    state = GameState(racers, BOARD_DEFINITIONS[BOARDS[case["track"]]](), GameRules(winner_vp=(0, 0)))
    players = {seat: Player(answers[name], names) for seat, name in enumerate(names)}
    engine = Engine(state, Dice(case["dice"]), LogContext(0, 0), agents=players, verbose=False)
    # After the engine is built, to take back what was gained before the race.
    for racer, written in zip(racers, case["racers"], strict=True):
        racer.victory_points = written.get("bronze", 0)
    return engine


def answer(case: Json) -> Json:
    try:
        engine = lay_out(case)
        engine.run_turn()
        engine.advance_turn()
    except Unsupported as reason:
        return {"skip": str(reason)}
    except Unplayable as reason:
        return {"error": str(reason)}
    state, names = engine.state, [racer["card"] for racer in case["racers"]]
    racers = dict(zip(names, state.racers, strict=True))
    at = {name: None if racer.position is None else min(racer.position, FINISH) for name, racer in racers.items()}
    return {
        "at": at,
        "tripped": [name for name, racer in racers.items() if racer.tripped and at[name] not in (None, FINISH)],
        "bronze": {name: racer.victory_points for name, racer in racers.items()},
        "next": names[state.current_racer_idx] if state.race_active else None,
    }


if __name__ == "__main__":
    logging.disable()
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
