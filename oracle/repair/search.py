"""Searches for the gentlest edits of one card that the real check passes.

Single edits are sifted first. Those that remove something are put together, so that between them they remove all. The
best are checked for real. What a check or the sieve finds in one candidate, every later one must replay without.
All limits are counts, so the result is the same on any machine.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from oracle.check.findings import Finding
from oracle.editing.card_source import CardSource
from oracle.editing.edits import Edit, as_it_is
from oracle.repair.brief import Brief
from oracle.repair.confirming import Verdict, confirm
from oracle.repair.printed_texts import TextNeeds
from oracle.repair.sieve import Draft, Sifted, sift

MOST_OFFERED = 3
_MOST_SINGLE_EDITS, _MOST_EDITS_TOGETHER = 200, 3
_BATCHES, _SMALLEST_BATCH, _LARGEST_BATCH = 2, 6, 70
_COMBINATIONS_A_ROUND, _SIFTED_AGAIN = 24, 8
_MOST_SIFTINGS, _MOST_CHECKS = 5, 5
# Once there is a repair that leaves nothing.
_SIFTINGS_FOR_MORE, _REFUTATIONS_FOR_MORE = 2, 2
# A repair that leaves warnings is offered beside those that leave nothing, if it changes the card so much less.
_MUCH_GENTLER = 0.5
_ONLY_THE_TEXT = Edit("text", "let the text say what the rule does", (), as_it_is)

Progress = Callable[[str, int, int], None]


@dataclass(eq=False)
class Candidate:
    edits: tuple[Edit, ...]
    sifted: Sifted = field(default_factory=Sifted)
    verdict: Verdict | None = None
    # How many findings were known when it was sifted.
    knew: int = 0

    @property
    def faults(self) -> set[str]:
        if self.verdict and self.verdict.is_whole:
            return {each.id for each in (*self.verdict.left, *self.verdict.added)}
        return {*self.sifted.faults}

    @property
    def change(self) -> float:
        return self.sifted.change or 0

    @property
    def families(self) -> frozenset[str]:
        return frozenset(each.family for each in self.edits)

    @property
    def is_last_resort(self) -> bool:
        return any(each.is_last_resort for each in self.edits)

    @property
    def rank(self) -> tuple[bool, float, int]:
        return self.is_last_resort, self.change, len(self.edits)

    @property
    def is_out(self) -> bool:
        return self.sifted.change is None or bool(self.verdict and (self.verdict.added or not self.verdict.is_whole))

    def is_like(self, other: Candidate) -> bool:
        """The same idea, or that with one more edit, or conditions that say the same in other words."""
        are_conditions = all(each.adds_a_condition for each in (*self.edits, *other.edits))
        is_the_same = are_conditions and self.change == other.change
        return is_the_same or self.families <= other.families or self.families >= other.families


class Search:
    def __init__(self, brief: Brief, source: CardSource, executor: Executor, progress: Progress, lang: str) -> None:
        self._brief, self._source, self._executor, self._progress, self._lang = brief, source, executor, progress, lang
        self._asked = {each.id: each for each in brief.findings}
        self._known = list(brief.findings)
        self._tried: dict[frozenset[Edit], Candidate] = {}

    @property
    def tried(self) -> int:
        return len(self._tried)

    def repairs(self, edits: Sequence[Edit]) -> list[Candidate]:
        """Best first. Each has been through the real check."""
        texts = [_ONLY_THE_TEXT] * any(each.kind == "wording" for each in self._brief.findings)
        self._sift([Candidate((each,)) for each in (*texts, *edits[:_MOST_SINGLE_EDITS])])
        siftings, checks = 1, 0
        while checks < _MOST_CHECKS:
            best = self._best(self._whole())
            if self._refutations >= _REFUTATIONS_FOR_MORE and any(each.verdict for each in best):
                break
            is_short = siftings < (_SIFTINGS_FOR_MORE if best else _MOST_SIFTINGS)
            fresh = list(islice(self._combinations(best), _COMBINATIONS_A_ROUND * is_short))
            if siftings < _MOST_SIFTINGS and (again := self._to_sift_again(best), fresh) != ([], []):
                self._sift([*again, *fresh])
                siftings += 1
            elif wanted := [each for each in self._offered(best) if each.verdict is None][: _MOST_CHECKS - checks]:
                self._confirm(wanted)
                checks += len(wanted)
            else:
                break
        return self._offered(self._best(each for each in self._whole() if each.verdict), is_final=True)

    # ---- Choosing ----

    def _whole(self) -> list[Candidate]:
        """Those that leave nothing, as far as is known."""
        return sorted(
            (each for each in self._tried.values() if not (each.is_out or each.faults)), key=lambda it: it.rank
        )

    def _best(self, ranked: Iterable[Candidate]) -> list[Candidate]:
        best: list[Candidate] = []
        for each in ranked:
            if not any(map(each.is_like, best)):
                best.append(each)
        return best[:MOST_OFFERED]

    def _to_sift_again(self, best: list[Candidate]) -> list[Candidate]:
        """If one that is next to be checked has not been swept, or a check has found something since."""

        def is_doubtful(each: Candidate) -> bool:
            is_swept = each.sifted.is_swept or bool(each.faults)
            return each.verdict is None and not (is_swept and each.knew >= self._refutations)

        doubtful = list(filter(is_doubtful, self._offered(best)))
        sorts = {bool(each.faults) for each in doubtful}
        rivals = (filter(is_doubtful, self._partial(best) if leaves else self._whole()) for leaves in sorted(sorts))
        return list(dict.fromkeys((*doubtful, *(each for some in rivals for each in islice(some, _SIFTED_AGAIN)))))

    @property
    def _refutations(self) -> int:
        return sum(bool(each.verdict and not each.verdict.is_whole) for each in self._tried.values())

    def _partial(self, best: list[Candidate]) -> list[Candidate]:
        """Those that remove some findings and add none. Beside whole repairs, it is their gentleness that counts."""
        partial = (
            each for each in self._tried.values() if not each.is_out and set() < each.faults < self._asked.keys()
        )
        return sorted(partial, key=lambda each: (self._errors(each), 0 if best else len(each.faults), each.rank))

    def _offered(self, best: list[Candidate], is_final: bool = False) -> list[Candidate]:
        """With those that leave a part, where they are much gentler or there are no others."""
        partial = [each for each in self._partial(best) if each.verdict or not is_final]
        if not best:
            # Each finding should have one, if any removes it.
            firsts = (next((each for each in partial if id not in each.faults), None) for id in self._asked)
            return sorted(self._best(dict.fromkeys([*partial[:1], *filter(None, firsts), *partial])), key=partial.index)
        had_errors = any(each.severity == "error" for each in self._brief.findings)
        gentler = (each for each in partial if not self._errors(each) and each.change < _MUCH_GENTLER * best[0].change)
        gentlest = list(islice(gentler, had_errors))
        return best[: MOST_OFFERED - len(gentlest)] + gentlest

    def _errors(self, candidate: Candidate) -> int:
        return sum(self._asked[id].severity == "error" for id in candidate.faults)

    def _combinations(self, best: Sequence[Candidate]) -> Iterator[Candidate]:
        """An edit is taken to remove what it was not seen to have, and to add its change to the other's."""
        bar = best[-1].rank[:2] if len(best) == MOST_OFFERED else (True, float("inf"))
        usable = [each for each in self._tried.values() if each.faults and self._is_alive(each)]
        singles, proposed = [each for each in usable if len(each.edits) == 1], dict[frozenset[Edit], Any]()
        for first in (each for each in usable if len(each.edits) < _MOST_EDITS_TOGETHER):
            for second in singles:
                edits, left = (*first.edits, *second.edits), first.faults & second.faults
                is_of_the_text = all(each.follows_the_text for each in edits)
                if frozenset(edits) in self._tried or not all(map(second.edits[0].goes_with, first.edits)):
                    continue
                if first.families & second.families and not is_of_the_text:
                    continue
                if is_of_the_text or (
                    left < first.faults and left < second.faults and None not in _measures(first, second)
                ):
                    rank = first.is_last_resort or second.is_last_resort, first.change + second.change
                    if rank < bar:
                        proposed.setdefault(
                            frozenset(edits), (len(left) * (not is_of_the_text), rank, len(edits), edits)
                        )
        return (Candidate(each[-1]) for each in sorted(proposed.values(), key=lambda each: each[:-1]))

    def _is_alive(self, candidate: Candidate) -> bool:
        faults = candidate.sifted.faults.values()
        return not any(each.kind == "dead-rule" and each.id not in self._asked for each in faults)

    # ---- Trying ----

    def _sift(self, candidates: Sequence[Candidate]) -> None:
        count = (
            _BATCHES * -(-len(candidates) // (_BATCHES * _LARGEST_BATCH))
            if len(candidates) > _SMALLEST_BATCH * _BATCHES
            else 1
        )
        batches = [candidates[at::count] for at in range(count)]
        jobs = [self._executor.submit(sift, self._brief, list(map(self._draft, each)), self._known) for each in batches]
        self._wait(jobs, f"Trying {len(candidates)} edits of {self._brief.card}")
        knew = self._refutations
        for batch, job in zip(batches, jobs, strict=True):
            for candidate, sifted in zip(batch, job.result(), strict=True):
                self._tried[frozenset(candidate.edits)] = candidate
                candidate.sifted, candidate.knew = sifted or Sifted(), knew
                self._learn(candidate.sifted.faults.values())

    def _draft(self, candidate: Candidate) -> Draft:
        edits = candidate.edits
        stale = frozenset(lang for lang, text in self._source.texts(edits).items() if text is None)
        needs = TextNeeds(
            stale, any(each.adds_a_condition for each in edits), any(each.follows_the_text for each in edits)
        )
        return Draft(self._source.members(edits), needs, candidate.families, candidate.is_last_resort)

    def _confirm(self, candidates: Sequence[Candidate]) -> None:
        blocks = (self._source.block(each.edits, each.sifted.rewritten) for each in candidates)
        jobs = [
            self._executor.submit(confirm, self._brief, block, frozenset(each.faults), self._lang)
            for each, block in zip(candidates, blocks, strict=True)
        ]
        self._wait(jobs, f"Checking repairs of {self._brief.card}")
        for candidate, job in zip(candidates, jobs, strict=True):
            candidate.verdict = verdict = job.result()
            candidate.sifted.faults |= {each.id: each for each in (*verdict.left, *verdict.added)}
            self._learn((*verdict.left, *verdict.added), even_if_known=True)

    def _learn(self, findings: Iterable[Finding], even_if_known: bool = False) -> None:
        for finding in findings:
            if even_if_known or (finding.witness and all(each.id != finding.id for each in self._known)):
                self._known.append(finding)

    def _wait(self, jobs: Sequence[Future[Any]], what: str) -> None:
        self._progress(what, 0, len(jobs))
        for done, _ in enumerate(as_completed(jobs), start=1):
            self._progress(what, done, len(jobs))


def _measures(*candidates: Candidate) -> list[float | None]:
    return [each.sifted.change for each in candidates]
