"""Sets our first-place rates beside those that visnup/magical-athlete publishes: `python benchmarks/simulate_rates.py`.

Theirs are for the 2026 edition, five players and all cards, with that project's own heuristics for choices.
"""

import tempfile
from pathlib import Path

from oracle.language.loader import load
from oracle.language.program import Program
from oracle.search.batches import simulate
from oracle.search.plan import POLICIES, Plan

RACES = 200_000
PUBLISHED = {
    "mild": {
        "Scoocher": 65.3, "Romantic": 53.5, "Dicemonger": 32.5, "Suckerfish": 30.3, "Banana": 10.8, "Blimp": 9.2,
        "Centaur": 7.7, "Huge Baby": 6.8, "Lovable Loser": 3.6, "Sisyphus": 0.3,
    },
    "wild": {"Scoocher": 48.4, "Blimp": 11.0, "Coach": 10.8, "Banana": 9.1, "Centaur": 7.7},
}  # fmt: skip

# The widest gap is Dicemonger's. This version has no choice in it: it rerolls as that project's players mostly do.
LOW_REROLLS = """card Dicemonger
  for edition 2026
  instead of a racer keeping a roll, if the roll <= 3, once per turn:
    if that racer is not me: move me 1
    reroll
"""


def first_places(program: Program, track: str, policy: str) -> dict[str, float]:
    tally = simulate(Plan.of(program, RACES, tracks=(program.track_named(track),), policy=policy)).tally
    return {program.card_name(card): 100 * record.first / record.races for card, record in tally.cards.items()}


def main() -> None:
    program = load(edition="2026")
    print(f"| Track | Card | Published | {POLICIES[0]} | Gap | {' | '.join(POLICIES[1:])} |")
    print("|---|---|" + "--:|" * (len(POLICIES) + 2))
    for track, published in PUBLISHED.items():
        by_policy = [first_places(program, track, policy) for policy in POLICIES]
        for name, theirs in published.items():
            ours, *others = (rates[name] for rates in by_policy)
            figures = [f"{theirs:.1f}", f"{ours:.1f}", f"{ours - theirs:+z.1f}", *(f"{each:.1f}" for each in others)]
            print(f"| {track} | {name} | {' | '.join(figures)} |")
    with tempfile.TemporaryDirectory() as folder:
        (card := Path(folder) / "card.rules").write_text(LOW_REROLLS)
        rates = first_places(load(edition="2026", extra=[card]), "mild", POLICIES[0])
    print(f"If every 1, 2 or 3 is rerolled: Dicemonger {rates['Dicemonger']:.1f}, Scoocher {rates['Scoocher']:.1f}")


if __name__ == "__main__":
    main()
