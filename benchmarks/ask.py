"""Times `oracle ask`, each time in a new process: `python benchmarks/ask.py`.

With `--questions`, it grades the answers to the 100 questions of `tests/ask/players-questions.json` instead.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

RUNS = 3
POSITION = "Romantic on 0, Scoocher on 1, Banana on 2; Romantic rolls 5"
CASE = {
    "racers": [{"card": "Romantic", "at": 0}, {"card": "Scoocher", "at": 1}, {"card": "Banana", "at": 2}],
    "dice": [5],
}
OTHERS = (
    "who starts the next race?",
    "Can M.O.U.T.H. eat Huge Baby?",
    "If Gunk makes my 6 a 5, does Lackey still move?",
    "Does Banana trip someone who warps past?",
    "Hare and Stickler",
    "can Gunk be eliminated on its own turn?",
)


def seconds(cache: Path, *arguments: object) -> tuple[float, float]:
    """By the clock, and of processor time. Python keeps its bytecode, as it does for an installed package."""
    command = [sys.executable, "-m", "oracle", "ask", *map(str, arguments)]
    settings = {"ORACLE_CACHE": cache, "PYTHONPYCACHEPREFIX": cache.parent / "bytecode", "PYTHONDONTWRITEBYTECODE": ""}
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    began, spent = time.perf_counter(), sum(os.times()[2:4])
    # A look-up exits with 3.
    assert subprocess.run(command, env=environment, stdout=subprocess.DEVNULL).returncode in (0, 3)
    return time.perf_counter() - began, sum(os.times()[2:4]) - spent


def report(label: str, times: list[tuple[float, float]]) -> None:
    clock, processor = map(statistics.median, zip(*times, strict=True))
    print(f"{label:<50} {clock:.2f} s by the clock, {processor:.2f} s of processor time", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        case, card, cache = folder / "case.json", folder / "card.rules", folder / "cache"
        case.write_text(json.dumps(CASE))
        asked: dict[str, list[object]] = {
            "A position in words": [POSITION],
            "The same, with --json": [POSITION, "--json"],
            "The same, as a case": ["--case", case],
            "The same, with --win": [POSITION, "--win"],
        }
        for label, arguments in (asked | {question: [question] for question in OTHERS}).items():
            seconds(cache, *arguments)
            report(label, [seconds(cache, *arguments) for _ in range(RUNS)])
        report("A position, with an empty cache", [seconds(folder / f"cache-{run}", POSITION) for run in range(RUNS)])
        report("No position, with an empty cache", [seconds(folder / "cache-new", OTHERS[2])])
        edited = []
        for run in range(RUNS):
            card.write_text(f"card Mine\n  modify my main move: +{run}\n")
            edited.append(seconds(cache, POSITION, "--with", card))
        report("A position, just after a card was edited", edited)


def questions() -> None:
    sys.path.insert(0, str(Path(__file__).parent.parent))
    from tests.ask.players import QUESTIONS, graded

    grades, times = Counter[str](), []
    for entry in QUESTIONS:
        began = time.process_time()
        grades[grade := graded(entry)[0]] += 1
        times.append((time.process_time() - began, entry["question"]))
        if grade not in ("worked out", "right rule first"):
            print(f"{grade}: {entry['question']}", flush=True)
    print(", ".join(f"{count} {grade}" for grade, count in grades.most_common()))
    for spent, question in sorted(times, reverse=True)[:5]:
        print(f"{spent:.1f} s of processor time: {question}")


if __name__ == "__main__":
    questions() if sys.argv[1:] == ["--questions"] else main()
