"""Times `oracle book` on a copy of the built-in game, each time in a new process: `python benchmarks/book.py`."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from oracle.language.resources import DEFAULT_GAME, RULES


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text(encoding="utf-8")
    assert old in text, f"{path} has changed"
    path.write_text(text.replace(old, new), encoding="utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="book-benchmark-") as name:
        folder = Path(name)
        game = shutil.copytree(RULES / DEFAULT_GAME, folder / "game")
        card = game / "cards" / "lackey.rules"

        def report(label: str, *options: str, cache: str = "cache") -> None:
            command = [sys.executable, "-m", "oracle", "book", "--game", str(game), "--out", str(folder / "out")]
            environment = os.environ | {"ORACLE_CACHE": str(folder / cache)}
            began, before = time.perf_counter(), os.times()
            subprocess.run([*command, *options], env=environment, check=True, stdout=subprocess.DEVNULL)
            seconds, busy = time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])
            print(f"{label:<28} {seconds:6.1f} s, {busy:6.1f} s of CPU", flush=True)

        report("Empty cache, no proofs", "--no-proofs", cache="other-cache")
        report("Empty cache")
        report("Then in French", "--lang", "fr")
        edit(card, "before it moves", "before it does")
        report("One card's text changed")
        # A limit that is never reached changes the formal text, and leaves every case true.
        edit(card, "main roll is 6:", "main roll is 6, once per turn:")
        report("One card's rule changed")


if __name__ == "__main__":
    main()
