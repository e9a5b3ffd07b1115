"""What a cap on powers proves, whatever the cards say.

Every power that begins is counted, and no rule can read or reset the count. So an endless cascade would end in an
endless chain of spaces alone, and Z3 rules that out for each track.
"""

from __future__ import annotations

import random
from functools import partial
from itertools import islice

from oracle.language import ir
from oracle.verify import hunt
from oracle.verify.findings import Property
from oracle.language.footprints import holdings
from oracle.verify.sampling import Sampler
from oracle.verify.sightings import Bag
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise
from oracle.verify.workers import Plan, Results

_LINE_UPS = 60
_TURNS_A_LINE_UP = 60


def plan(subject: Subject) -> Plan:
    program = subject.program
    clauses = [each.clause for each in program.reactions if each.clause.rule.card != ir.NO_CARD]
    caps = [clause.cap.range.high for clause in clauses if clause.cap]
    tracks = [track for track in subject.tracks if subject.is_all_new(track)]
    if not (caps and len(caps) == len(clauses) and tracks):
        return []
    most = max(caps) * program.seats[-1]
    jobs = [partial(_board_ends, track=program.tracks.index(track)) for track in tracks]
    longest, *ends = yield [partial(_longest, most=most), *jobs]
    report: Results = []
    if proved := [track for track, does in zip(tracks, ends, strict=True) if does]:
        name = f"With a cap of {max(caps)} a turn, every cascade ends"
        report.append(Property(name, "proved", subject.scope(against="whatever cards are added", tracks=proved)))
    if not any(holdings(program) & subject.web.footprint(each).writes for each in subject.web.reactions):
        scope = f"{subject.scope(against='with these cards')}; a turn was found with {longest}"
        report.append(Property(f"At most {most} powers fire in one turn", "proved", scope))
    return report


def _board_ends(subject: Subject, *, track: int) -> bool:
    if not subject.web_of((), subject.program.tracks[track]).recurring().reactions:
        return True
    return hunt.prove(subject, cards=(), track=track, bag=Bag()).proved


def _longest(subject: Subject, *, most: int) -> int:
    """Changes one card of the best line-up at a time."""
    chance, size = random.Random(0), min(subject.program.seats[-1], len(subject.pool))
    best, cards = 0, chance.sample(subject.pool, size)
    for seed in range(_LINE_UPS if size >= subject.program.seats[0] else 0):
        kept = chance.sample(cards, size - 1)
        tried = [*kept, chance.choice([card for card in subject.pool if card not in kept])]
        cases = Sampler(subject.program, chance.choice(subject.tracks), tried, seed, quick=True).scattered()
        outcomes = filter(None, (improvise(subject.program, case, seed) for case in islice(cases, _TURNS_A_LINE_UP)))
        counts = (sum(each.reaction.clause.cap is not None for each in outcome.trace.firings) for outcome in outcomes)
        if (count := max(counts, default=0)) >= best:
            best, cards = count, tried
        if best == most:
            break
    return best
