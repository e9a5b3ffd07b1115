"""Puts the translated rules and the hand-written parts together into one module, which imports nothing."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from oracle.compiled.counters import Counters
from oracle.compiled.glue import Glue
from oracle.compiled.journal import Journal
from oracle.compiled.memory import Memory
from oracle.compiled.protocol import LIMITS, Fate, Habit, Source, Status, Trouble
from oracle.compiled.questions import Site
from oracle.compiled.reach import Reach, Scope
from oracle.compiled.runtime import Binary
from oracle.compiled.secrets import Secrets
from oracle.compiled.statements import Statements
from oracle.compiled.watching import WATCHING_PARTS, reserve_for_watching, watching_functions
from oracle.engine.interpreter import MAX_FIRINGS
from oracle.engine.series import STOCK, Phase
from oracle.engine.tables import position_variables
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.language.walking import nodes

MOST_IN_POOL = 4096
MOST_RACES_A_GAME = 99

_PARTS = ("kernel", "inputs", "players", "habits", "secrets", "search", "games", "races")
_MIB = 1 << 20
_INDEX_BYTES = 1 << 14
# Regions that fill up as a turn or a search goes on. Only the pages that are touched take up memory.
_GROWING = {"stack": 4, "events": 4, "queue": 4, "held": 1, "chain": 8, "tape": 8, "seen": 8}
_JOURNAL_MIB = 4
_EVERY_RACE = Scope()


@dataclass(frozen=True)
class Module:
    binary: Binary
    memory: Memory
    # What the numbers of questions and of cut clauses stand for.
    sites: tuple[Site, ...]
    clauses: tuple[ir.Clause, ...]
    counters: Counters
    journal: Journal
    # The cards whose powers it has, or None for all.
    cards: frozenset[int] | None


@lru_cache(maxsize=8)
def compile_program(program: Program, scope: Scope = _EVERY_RACE) -> Module:
    try:
        reach = Reach(program, scope)
        memory = Memory(program, reach.written_in_a_race | {*position_variables(program)})
        statements = Statements(reach, memory)
        secrets = Secrets(reach, memory)
        functions = [*Glue(statements).functions(), *secrets.functions()]
        functions += [*statements.reactions.functions(), *statements.texts]
        functions += watching_functions(statements) if scope.is_watched else ()
    except RecursionError:
        raise BadInput("these rules nest definitions or actions too deeply to be compiled") from None
    sites, clauses = tuple(statements.questions.sites), tuple(statements.reactions.clauses)
    # The loops over clauses run at least once, and by whole vectors.
    clause_slots = len(clauses) // 4 * 4 + 4
    counters = Counters(len(program.cards), clause_slots, program.seats[-1], len(program.series.players.options))
    constants = _reserve(memory, clause_slots, counters, len(sites), reach) | secrets.constants
    constants |= reserve_for_watching(memory) if scope.is_watched else {}
    enumerations = Phase, Status, Source, Habit, Trouble, Fate
    constants |= LIMITS | {member.name: member.value for names in enumerations for member in names}
    constants |= {
        "over": memory.cells[memory.over].address,
        "STATE_BYTES": memory.state_bytes,
        "RACE_BYTES": memory.race_bytes,
        "STOCK": STOCK,
        "INDEX_BYTES": _INDEX_BYTES,
        "SUBJECTS": program.seats[-1] + 1,
        "FINISH": program.variable_named("space").range.high,
        "HAS_CHOICES": int(not all(site.is_chance for site in sites)),
    }
    lines = [f'(module (memory (export "memory") {memory.pages} {memory.pages})']
    lines += [f'(global $limit (export "limit") (mut i32) (i32.const {MAX_FIRINGS}))']
    lines += (f"(global ${name} i32 (i32.const {value}))" for name, value in constants.items())
    lines += (f'(data (i32.const {at}) "{_escaped(data)}")' for at, data in memory.data.items())
    parts = (*_PARTS, *(WATCHING_PARTS if scope.is_watched else ()))
    lines += (files(__package__).joinpath("wat", f"{part}.wat").read_text(encoding="utf-8") for part in parts)
    text = "\n".join([*lines, *functions, ")"])
    return Module(Binary.of(text, memory.regions), memory, sites, clauses, counters, statements.journal, reach.cards)


def _reserve(memory: Memory, clauses: int, counters: Counters, sites: int, reach: Reach) -> dict[str, int]:
    """Sets the working regions aside, and gives the constants that say where they are."""
    seats = memory.program.seats[-1]
    lots = [
        len(part.domain.range) * (ir.MAX_WEIGHT if isinstance(part, ir.Draw) and part.weight else 1)
        for part in nodes(reach.bodies)
        if isinstance(part, ir.Draw | ir.Choose)
    ]
    sizes = {
        "heads": _INDEX_BYTES,
        "arguments": 32,
        "cut_clauses": 4 * clauses,
        "race_cuts": 4 * clauses,
        "candidates": 4 * max(lots, default=0),
        "best": 4 * (max(lots, default=0) + 2),
        "merits": 4 * (seats + 1),
        "habits": 16 * sites,
        # Both begin with no card.
        "strengths": 4 * (len(memory.program.cards) + 1),
        "draft_strengths": 4 * (len(memory.program.cards) + 1),
        "before": memory.state_bytes,
        "previous": memory.state_bytes,
        "opening": memory.state_bytes,
        "seated": memory.state_bytes,
        "opening_takings": 4 * seats,
        "entered": 8 * seats * MOST_RACES_A_GAME,
        "tracks": 4 * max(len(memory.program.tracks), MOST_RACES_A_GAME),
        "counters": counters.bytes,
        "pool": 4 * MOST_IN_POOL,
        "deck": 4 * MOST_IN_POOL,
        "seen_index": _INDEX_BYTES,
    }
    constants = {"initial_start": memory.regions["initial"].start}
    for name, size in sizes.items():
        constants |= {f"{name}_start": memory.reserve(name, size).start, f"{name}_bytes": size}
    # A record may begin at a region's end, so there is room for the largest one beyond it.
    spare = 2 * memory.state_bytes + _MIB // 16
    for name, mebibytes in (_GROWING | {"journal": _JOURNAL_MIB * reach.scope.is_traced}).items():
        region = memory.reserve(name, mebibytes * _MIB + spare)
        constants |= {f"{name}_start": region.start, f"{name}_end": region.stop - spare}
    return constants | counters.constants(memory.regions["counters"].start)


def _escaped(data: bytes) -> str:
    return "".join(f"\\{byte:02x}" for byte in data)
