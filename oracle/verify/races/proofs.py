"""Which line-ups a game's claims are proved for, and the job that proves one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import combinations, permutations

from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.program import Track
from oracle.verify.exact import Exact
from oracle.verify.findings import Verdict
from oracle.verify.races.induction import Induction, Result
from oracle.verify.races.legal import OpenPosition
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.watching import Watch, Watched

# Each seat that a power can have is a proof of its own, so races with powers are kept small.
_FEW_RACERS = 4
# With more powers than this in play, their pairs are too many.
_MOST_PAIRED = 12


@dataclass
class Proof:
    """`proved` says of a promise that it is kept, and of anything else that it never occurs."""

    track: str
    # By a watch's place in `watches`.
    watches: dict[int, Result] = field(default_factory=dict)
    loop: Result = field(default_factory=Result)
    # By a clause's place in `examined_clauses`.
    clauses: dict[int, Result] = field(default_factory=dict)


@lru_cache(maxsize=1)
def watched(subject: Subject) -> Watched:
    return Watched(subject, of_the_game=True)


def watches(subject: Subject) -> list[Watch]:
    return [*watched(subject).promises, *watched(subject).edges]


def _applies(subject: Subject, watch: Watch, track: Track) -> bool:
    if isinstance(watch.about, ir.Edge):
        return subject.is_all_new(track) or not watch.about.settled
    return track.name in (watch.about.tracks or [track.name])


def examined_clauses(subject: Subject) -> list[ir.Clause]:
    reactions = (each for card in subject.cards for each in subject.reactions_of(card))
    return list(dict.fromkeys(each.clause for each in reactions if subject.program.has_a_table))


def powers(subject: Subject) -> list[int]:
    return [card for card in subject.pool if subject.reactions_of(subject.program.cards[card])]


def powers_in(subject: Subject, case: Case) -> tuple[str, ...]:
    return tuple(racer.card for racer in case.racers if subject.program.card_named(racer.card) in powers(subject))


def _few(subject: Subject) -> int:
    seats = subject.program.seats
    return max(seats[0], min(_FEW_RACERS, seats[-1]))


def _together(subject: Subject) -> int:
    return 2 if subject.program.has_a_table or len(powers(subject)) <= _MOST_PAIRED else 1


def line_ups(subject: Subject, track: Track) -> Iterator[tuple[int, ...]]:
    """By seat. Turning the table changes nothing, so the first card with a power sits first."""
    new, size = {rule.card for rule in subject.new}, _few(subject)
    everything = subject.is_all_new(track) or ir.NO_CARD in new
    yield (ir.NO_CARD,) * (subject.program.seats[-1] if everything else size)
    for first, *others in (
        cards for count in range(1, _together(subject) + 1) for cards in combinations(powers(subject), count)
    ):
        if everything or new & {first, *others}:
            seatings = permutations([*others, *[ir.NO_CARD] * size][: size - 1])
            yield from ((first, *rest) for rest in sorted(set(seatings)))


def scope(subject: Subject, names: Sequence[str], method: str = "by induction from the start of a race") -> str:
    seats, few = subject.program.seats, _few(subject)
    tracks = [track for track in subject.tracks if track.name in names]
    racers = f"{seats[0]} to {few} racers" if few > seats[0] else f"{few} racers"
    if not powers(subject) and all(len(next(line_ups(subject, track))) == seats[-1] for track in tracks):
        racers = ""
    if len(powers(subject)) > (most := _together(subject)):
        racers += f", at most {('one', 'two')[most - 1]} of them with a power"
    return subject.scope(racers, method, tracks)


def verdict(results: Sequence[Result]) -> Verdict:
    if any(each.witness for each in results):
        return "refuted"
    return "proved" if all(each.proved for each in results) else "undecided"


def prove(subject: Subject, *, track: int, cards: tuple[int, ...]) -> Proof:
    """A small race is tried first, because its witnesses are quick to find."""
    where = subject.tracks[track]
    mine = {at: each for at, each in enumerate(watches(subject)) if _applies(subject, each, where)}
    held = {at: each for at, each in enumerate(examined_clauses(subject)) if each.rule.card in cards}
    web, proof = watched(subject).web([*mine.values()], cards, where), Proof(where.name)
    for line_up in dict.fromkeys((cards[: _few(subject)], cards)):
        proof.watches = {at: _if_shown(proof.watches.get(at)) for at in mine}
        proof.clauses, proof.loop = {at: Result() for at in held}, _if_shown(proof.loop)
        with suppress(OutOfEffort, RecursionError):
            induction = Induction(OpenPosition(web, where, line_up), [*mine.values()])
            proof.watches |= {at: induction.judge(each) for at, each in mine.items() if not proof.watches[at].witness}
            proof.clauses = {
                at: induction.sight(partial(Exact.begins, clause=each), partial(_fires, each))
                for at, each in held.items()
            }
            if not proof.loop.witness:
                proof.loop = induction.sight(lambda run: run.cut, lambda outcome: bool(outcome.trace.cuts))
    return proof


def _if_shown(result: Result | None) -> Result:
    return result if result and result.witness else Result()


def _fires(clause: ir.Clause, outcome: Outcome) -> bool:
    return any(each.reaction.clause is clause for each in outcome.trace.firings)
