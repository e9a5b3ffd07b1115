"""What a watched module has beside the rules: the regions and the glue of `wat/monitors.wat` and `wat/bursts.wat`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from oracle.compiled import terms
from oracle.compiled.code import Code
from oracle.compiled.memory import Memory
from oracle.compiled.protocol import Trouble
from oracle.compiled.statements import Statements
from oracle.compiled.terms import YES, Term, fixed

WATCHING_PARTS = ("monitors", "bursts")
MOST_OPENINGS = 16
MOST_PINNED = 1 << 16
MOST_EDITS = 256
# The words of the region `burst`, each a constant in capitals that gives its address.
SETTINGS = (
    "last_trial", "most_work", "line_ups", "line_up_size", "other_cards", "fewest_seats", "most_seats",
    "is_seated_as_given", "openings", "warm_turns", "scatters", "scattered_turns", "plays_on", "centre", "spread",
    "edits", "focus_needed", "reseats", "examples", "notes_rests", "must_act", "watches_extra_turns",
)  # fmt: skip
# The words that open a sighting. After them come the state as its race was seated, the state as the phase began,
# and the index of each die and choice: since the race began, if a race got here, and else those of the phase.
SIGHTING = (
    "bytes", "monitor", "fired", "track", "seats", "turns", "is_in_a_race", "phase", "earlier_picks", "firings",
    "only_leading_in",
)  # fmt: skip
_SIGHTINGS_BYTES = 12 << 20
_KEYS = 1 << 15


def reserve_for_watching(memory: Memory) -> dict[str, int]:
    monitors = len(Trouble) + len(memory.program.monitors)
    sizes = {
        "burst": 4 * len(SETTINGS),
        "openings": MOST_OPENINGS * memory.state_bytes,
        "pinned": 4 * MOST_PINNED,
        "focus": 4 * (len(memory.program.cards) + 1),
        "edits": 12 * MOST_EDITS,
        "compared": memory.race_bytes,
        "turn_before": memory.race_bytes,
        "turn_played": memory.race_bytes,
        "turn_after": memory.race_bytes,
        "warmed": memory.race_bytes,
        "asked": 256,
        "last_firing": 4 * memory.program.seats[-1],
        "chain_firings": len(memory.regions["chain"]) // 4,
        "restless": len(memory.program.tracks) * (memory.program.variable_named("space").range.high + 1),
        "modes": 4 * monitors,
        "rung": 4 * monitors,
        "ringing": 4 * monitors,
        # For each monitor: in how many races it rang, in how many turns, the last such race, and its crowded sightings.
        "rang": 16 * monitors,
        "keys": 16 * _KEYS,
        "sightings": _SIGHTINGS_BYTES,
    }
    constants = {"KEYS": _KEYS}
    for name, size in sizes.items():
        region = memory.reserve(name, size)
        constants |= {f"{name}_start": region.start, f"{name}_end": region.stop}
    constants |= {name.upper(): constants["burst_start"] + 4 * at for at, name in enumerate(SETTINGS)}
    return constants | {"SIGHTING_BYTES": 4 * len(SIGHTING)}


def watching_functions(statements: Statements) -> Iterator[str]:
    """`$is_lawful`: whether the position keeps the `always` lines of its track."""
    code, program, lawful = Code(), statements.reach.program, YES
    for law in program.laws:
        kept = reduce(terms.both, [statements.expressions.policy(each, code) for each in law.always])
        numbers = [fixed(at) for at, track in enumerate(program.tracks) if track.name in (law.tracks or [track.name])]
        applies = reduce(terms.either, (terms.equal(Term("(global.get $track)"), at) for at in numbers))
        lawful = terms.both(lawful, terms.either(terms.negation(applies), kept))
    yield code.render("$is_lawful", lawful)
