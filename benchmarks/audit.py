"""Checks the checker: `python -m benchmarks.audit generated [COUNT [FIRST]]`, or `… planted [KIND…]`."""

import gc
import sys
import time
from collections import Counter

from oracle.language.errors import BadInput
from tests.audit.designs import drawn
from tests.audit.plain_play import troubles
from tests.audit.plants import CARDS, PLANTS, planted
from tests.audit.reporting import missed

# So many cards share one compiled engine.
BATCH = 25
SLOW_SECONDS = 15


def generated(count: int = 1000, start: int = 0) -> None:
    designs, loaded, seen, found = drawn(count, 0), 0, Counter[str](), Counter[str]()
    for first in range(start, len(designs), BATCH):
        for design, kinds in troubles(designs[first : first + BATCH]).items():
            began = time.process_time()
            left = missed(design.text("Mine"), kinds) if kinds else set()
            loaded += 1
            seen.update(kinds)
            found.update(kinds - left)
            if (seconds := time.process_time() - began) > SLOW_SECONDS:
                print(f"{seconds:.0f} s for {sorted(kinds)}:\n{design.text('Mine')}", flush=True)
            if left:
                print(f"missed {sorted(left)}:\n{design.text('Mine')}")
        shares = ", ".join(f"{kind} {found[kind]} of {seen[kind]}" for kind in sorted(seen))
        print(f"{loaded} cards: {shares}", flush=True)


def plant(kind: str) -> None:
    tried, left = 0, []
    for card in CARDS:
        if text := planted(kind, card):
            try:
                left += [card.stem] * len(missed(text, {kind}, is_a_revision=True))
            except BadInput:
                continue
            tried += 1
    print(f"{kind}: {tried - len(left)} of {tried}", *left, flush=True)


if __name__ == "__main__":
    gc.set_threshold(200_000)
    if sys.argv[1] == "generated":
        generated(*map(int, sys.argv[2:]))
    else:
        for each in sys.argv[2:] or PLANTS:
            plant(each)
