"""Has each pair of cards searched for a turn in which both act, and again only once one of them has changed."""

from __future__ import annotations

import pickle
from itertools import combinations

from oracle.book import proofs
from oracle.book.lending import with_a_lent_power
from oracle.book.sources import Sources
from oracle.engine.cases import Case
from oracle.language.cache import read_entry, write_entry
from oracle.language.program import Program
from oracle.search.interactions import Interactions

Pairs = dict[frozenset[str], Case | None]

MOST_CARDS = 80
STAGE = "Trying each pair of cards"


def searched_pairs(program: Program, sources: Sources, progress: proofs.Progress) -> Pairs:
    if len(program.cards) > MOST_CARDS:
        return {}
    blocks = [block for block in proofs.blocks_in_force(program, sources) if block.node.data == "card"]
    common, now = proofs.meanings(program, sources, blocks)
    code = proofs.code_digest("search/*.py", "compiled/wat/*", "book/pairs.py", "book/lending.py")
    key = f"pairs {proofs.digest(code, common)}"
    # With each turn, the meaning of every card that it depends on.
    known: dict[frozenset[str], tuple[Case | None, dict[str, str]]] = {}
    if stored := read_entry(key):
        known = pickle.loads(stored)
    pairs = {frozenset((one.name, other.name)): (one.card, other.card) for one, other in combinations(program.cards, 2)}
    stale = [names for names in pairs if names not in known or not known[names][1].items() <= now.items()]
    search = Interactions(program)

    def note(names: frozenset[str], case: Case | None) -> None:
        lent = (str(value) for racer in (case.racers if case else ()) for value in racer.memory.values())
        known[names] = case, {name: now[name] for name in (*names, *lent) if name in now}

    for done, names in enumerate(stale):
        progress(STAGE, done, len(stale))
        note(names, search.shortest(pairs[names]))
    found = {names: case for names in pairs if (case := known[names][0])}
    for names in (names for names in stale if names not in found):
        note(names, with_a_lent_power(program, pairs[names], found))
    if stale:
        write_entry(key, pickle.dumps(known))
    return {names: known[names][0] for names in pairs}
