"""A chain of powers and spaces that would go on for ever, if the game's loop rule did not cut it.

`docs/findings/loop.md` says which severity it has when.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

from oracle.check.blame import Inquiry, Loop, inquiries, rules_in_rounds
from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, Severity
from oracle.check.kind import Bench, Kind, Suspicion, Task, proof_of
from oracle.check.kinds.promise import chain_proof
from oracle.check.printed_game import is_so_as_printed
from oracle.compiled.protocol import Source, Trouble
from oracle.engine.cases import Case
from oracle.engine.improvising import improvise
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.messages import listing, say
from oracle.language.program import Program
from oracle.proofs import termination
from oracle.proofs.scopes import MostPowers, NotAmong, Scope
from oracle.proofs.verdicts import Obligations, Property, judged
from oracle.search.instruments import Instruments
from oracle.search.monitored import Burst, Focus, Sighting
from oracle.search.sightings import played_again

_MOST_CARDS = 3
_SHARES = 2
# A line-up takes the solver at least this, so more of them than the budget holds are not begun.
_STEPS_OF_A_LINE_UP = 150_000
# So many turns are played again in which a printed loop may hide a new one.
_LOOKS_PAST_A_PRINTED_LOOP = 20
# And so many times fewer, if nothing new fires in its rounds.
_FEWER = 7
# So many in which a loop that could be declined may be one that cannot, and as many again in the follow-up.
_LOOKS_FOR_WORSE = 30
_FIRINGS_OF_A_LOOK = 10
# A longer one is dear to play again, and shows nothing that a short one of the same cards does not.
_SHORT_CHAIN = 40
_TRIALS = 600

Known = frozenset[tuple[frozenset[int], str]]


class Loops(Kind):
    def instrument(self, instruments: Instruments) -> None:
        self.monitors = [Trouble.LOOP, Trouble.PAST_A_LIMIT]
        self._suspects = self.subject.examined if self.subject.new else ()
        self._printed: Counter[tuple[frozenset[int], Hashable]] = Counter()
        self._looks_for_worse: Counter[tuple[frozenset[int], bool]] = Counter()

    # ---- Findings ----

    def is_explained(self, evidence: Evidence, sighting: Sighting) -> bool:
        if not self._may_be_new(sighting):
            return True
        known = [
            (evidence.cards_of(each), each.severity)
            for each in evidence.of_kind("loop")
            if sighting.track.name in each.tracks
        ]
        # Beside the cards of an error, a loop that looks worse than was known would only be that error.
        is_beside_an_error = any(severity == "error" and cards <= {*sighting.cards} for cards, severity in known)
        for cards, severity in known:
            may_be_worse = cards == sighting.fired and sighting.firings <= _SHORT_CHAIN and not is_beside_an_error
            if severity == "warning" and may_be_worse:
                # Small tables come first, and must not use up the looks at a full one.
                sort = cards, len(sighting.cards) == self.subject.program.seats[-1]
                self._looks_for_worse[sort] += _looks(sighting)
                may_be_worse = self._looks_for_worse[sort] <= self.subject.budget.of(_LOOKS_FOR_WORSE)
            if cards <= sighting.fired and (severity == "error" or (severity == "warning" and not may_be_worse)):
                return True
        printed = (
            count
            for (cards, sort), count in self._printed.items()
            if cards <= sighting.fired and sort == self._sort_of(sighting)
        )
        return any(count >= _LOOKS_PAST_A_PRINTED_LOOP for count in printed)

    def _may_be_new(self, sighting: Sighting) -> bool:
        """A loop that a new card has only led into is judged where it has not."""
        subject = self.subject
        if subject.is_the_box or self._has_a_new_card(sighting.fired):
            return True
        has_a_house_rule = any(each.card == ir.NO_CARD for each in subject.new)
        return has_a_house_rule or (sighting.track in subject.new_tracks and not self._has_a_new_card(sighting.cards))

    def _sort_of(self, sighting: Sighting) -> Hashable:
        return sighting.track.name, self._has_a_new_card(sighting.cards), self._is_in_it(sighting)

    def _is_in_it(self, sighting: Sighting) -> bool:
        return sighting.has_a_house_rule or self._has_a_new_card(sighting.fired)

    def follow_up(self, evidence: Evidence) -> Iterator[Sighting]:
        """A loop that can be declined must not hide one of the same cards that cannot."""
        subject, seats = self.subject, self.subject.program.seats
        self._looks_for_worse.clear()
        for cards in [
            sorted(evidence.cards_of(each)) for each in evidence.of_kind("loop") if each.severity == "warning"
        ]:
            size = min(max(len(cards) + 1, seats[0]), seats[-1])
            burst = Burst(
                [tuple(cards)], range(size, size + 1), subject.tracks, subject.budget.of(_TRIALS), subject.pool
            )
            burst = replace(burst, policy=Source.NEVER, scatters=16)
            apart = replace(burst, spread=subject.program.variable_named("space").range.high)
            full = replace(apart, sizes=seats[-1:], others=(), seed=1)
            focus = Focus(cards, needs_all=True, reseats=False, examples=2)
            harvests = evidence.play([burst, apart], focus) + evidence.play([full], replace(focus, examples=8))
            for harvest in harvests:
                yield from (each for each in harvest.sightings if each.monitor is Trouble.LOOP)

    def suspect(self, evidence: Evidence, sighting: Sighting, outcome: Outcome) -> Suspicion | None:
        found = None
        for inquiry in inquiries(outcome, self._suspects):
            if (
                not self.subject.is_the_box
                and inquiry.clears_the_suspects()
                and self._is_printed(evidence, outcome, inquiry)
            ):
                cards = frozenset(rule.card for rule in inquiry.round if rule not in self._suspects) - {ir.NO_CARD}
                weight = 1 if self._is_in_it(sighting) else _FEWER
                self._printed[cards, self._sort_of(sighting)] += weight * _looks(sighting)
                if inquiry.fires and not found:
                    found = self._suspicion(("along", inquiry.fires), inquiry.round, is_along=True)
            elif loop := inquiry.loop():
                return self._suspicion((loop.needs, loop.avoidable), loop.needs & inquiry.round, is_along=False)
        return found

    def _is_printed(self, evidence: Evidence, outcome: Outcome, inquiry: Inquiry) -> bool:
        """A new track, or a rule that changes one of the game's, can make a loop in which nothing new fires."""
        # Such a loop is judged where no new card has led into it.
        if self.subject.is_of_cards_alone or inquiry.fires or self._has_a_new_card(outcome.names.race.cards):
            return True
        has_its_round = partial(_has_a_round_of, inquiry.round)
        return evidence.as_printed.loops_with(inquiry.round, outcome.names.race.track) or is_so_as_printed(
            self.subject, outcome, lambda each: inquiry.round in rules_in_rounds(each), has_its_round
        )

    def _has_a_new_card(self, cards: Collection[int]) -> bool:
        return any(each.card in cards for each in self.subject.cards if each in self._suspects)

    def _suspicion(self, key: object, rules: frozenset[ir.Rule], is_along: bool) -> Suspicion:
        wanted = rules.intersection(self._suspects) if is_along else rules

        def finding(outcome: Outcome) -> Finding | None:
            loops = (each.loop() for each in inquiries(outcome, self._suspects) if wanted <= each.round)
            loop = next(filter(None, loops), None)
            return self._finding(loop, outcome) if loop and (is_along or key == (loop.needs, loop.avoidable)) else None

        return Suspicion(
            key, lambda each: any(wanted <= round for round in rules_in_rounds(each)), finding, may_be_lost=True
        )

    def _finding(self, loop: Loop, outcome: Outcome) -> Finding | None:
        is_beside_news = loop.fires or self._has_a_new_card(outcome.names.race.cards)
        is_new = not (is_beside_news or self.subject.is_of_cards_alone) or not loop.needs.isdisjoint(self._suspects)
        new = [rule for rule in self._suspects if rule in (loop.needs if is_new else loop.fires)]
        rules = [*new, *(card for card in self.subject.program.cards if card in loop.needs and card not in new)]
        severity: Severity = "note" if not is_new else "warning" if loop.avoidable else "error"
        message = _message(severity, rules[0].name if rules else say("The board"), listing(r.name for r in rules[1:]))
        cards = tuple(rule.name for rule in rules if rule.card != ir.NO_CARD)
        detail = ", ".join(rule.name for rule in rules if rule.card == ir.NO_CARD)
        return Finding("loop", severity, cards, (), message, detail=detail) if is_new or new else None

    def holds_under(self, program: Program, finding: Finding) -> bool:
        if finding.kind != "loop" or not finding.witness:
            return True
        outcome = improvise(program, finding.witness)
        return bool(outcome and any(each.is_endless() for each in inquiries(outcome, ())))

    # ---- Claims ----

    @property
    def _claimants(self) -> list[tuple[str, tuple[ir.Rule, ...]]]:
        """With no rules, the claim is made of the whole game."""
        subject = self.subject
        is_wider = not subject.is_of_cards_alone and (subject.new_tracks or not subject.examined or subject.is_the_box)
        return [("", ())] if is_wider else subject.claimants

    def _is_refuted(self, evidence: Evidence, name: str) -> bool:
        loops = (each for each in evidence.of_kind("loop") if each.severity != "note")
        return any(not name or name in (*each.cards, *each.detail.split(", ")) for each in loops)

    def tasks(self, evidence: Evidence, is_late: bool) -> Iterator[Task]:
        for at, (name, _) in enumerate(self._claimants):
            if self._is_refuted(evidence, name):
                continue
            if not is_late:
                yield Task(("loop", at), partial(Loops._in_any_line_up, at=at))
            elif not self._for_any_line_up(evidence, at).are_discharged:
                proof = evidence.proofs["loop", at][0]
                known = self._printed_loops(evidence, proof[1]) if name else frozenset()
                for share in range(_SHARES):
                    work = partial(Loops._in_small_line_ups, at=at, kept=proof[1], known=known, share=share)
                    yield Task(("small loops", at), work, is_long=True)

    def _for_any_line_up(self, evidence: Evidence, at: int) -> Obligations:
        proof: Obligations = evidence.proofs["loop", at][0][0]
        by_induction = chain_proof(evidence)
        is_better = by_induction and by_induction.are_discharged and by_induction.is_whole and not proof.are_discharged
        return by_induction if by_induction and is_better else proof

    def _in_any_line_up(self, bench: Bench, *, at: int) -> tuple[Obligations, list[int]]:
        scope = self.subject.scope
        return termination.in_any_line_up(scope, self._claimants[at][1], bench.survey(scope))

    def _printed_loops(self, evidence: Evidence, kept: list[int]) -> Known:
        """Sets of up to two printed cards that were seen to loop, which no proof could clear."""
        subject = self.subject
        rules = {subject.program.reactions[at].clause.rule for at in kept}.difference(subject.new)
        cards = sorted({rule.card for rule in rules} - {ir.NO_CARD})
        line_ups = [each for size in range(_MOST_CARDS) for each in combinations(cards, size)]
        sizes = range(
            max(subject.program.seats[0], 2), min(max(subject.program.seats[0], 3), subject.program.seats[-1]) + 1
        )
        burst = Burst(
            line_ups,
            sizes or subject.program.seats,
            subject.tracks,
            30 * len(line_ups) * len(subject.tracks),
            scatters=16,
        )
        known: set[tuple[frozenset[int], str]] = set()
        for each in sorted(
            evidence.play([burst], Focus(reseats=False, examples=3))[0].sightings, key=lambda each: len(each.fired)
        ):
            if each.monitor is Trouble.LOOP and NotAmong(frozenset(known)).keeps(tuple(each.fired), each.track.name):
                outcome = next(played_again(each), None)
                if (
                    outcome
                    and outcome.trace.cuts
                    and (loop := Inquiry(outcome, ()).loop())
                    and loop.needs.isdisjoint(subject.new)
                ):
                    known.add((frozenset(rule.card for rule in loop.needs) - {ir.NO_CARD}, each.track.name))
        return frozenset(known)

    def _in_small_line_ups(self, bench: Bench, *, at: int, kept: list[int], known: Known, share: int) -> Obligations:
        rules, steps = self._claimants[at][1], self.subject.budget.steps
        scope = self._small(known, kept)
        line_ups = list(termination.line_ups(scope, rules, kept))
        if len(line_ups) * _STEPS_OF_A_LINE_UP > steps * _SHARES:
            return Obligations(
                scope.text, open=[f"there are {len(line_ups):,} line-ups to clear; --effort allows more"]
            )
        obligations = termination.in_each(scope, rules, line_ups[share::_SHARES], steps)
        obligations.is_whole = not scope.restrictions
        return obligations

    def _small(self, known: Known, kept: list[int]) -> Scope:
        scope = self.subject.scope
        cards = {scope.program.reactions[at].clause.rule.card for at in kept} - {ir.NO_CARD}
        is_more = min(len(cards), scope.sizes[-1]) > _MOST_CARDS
        return scope.narrowed(*[MostPowers(_MOST_CARDS)] * is_more, *[NotAmong(known)] * bool(known))

    def properties(self, evidence: Evidence) -> Iterator[Property]:
        trials, doubt = evidence.trials, evidence.doubt(self.monitors)
        for at, (name, _) in enumerate(self._claimants):
            claim = say("{who} adds no endless loop", who=name) if name else self._claim_of_the_game
            if self._is_refuted(evidence, name):
                proofs = evidence.proofs.get(("loop", at))
                yield judged(claim, trials, proofs[0][0] if proofs else None, is_refuted=True)
            elif (small := proof_of(evidence, ("small loops", at))) is None:
                yield judged(claim, trials, self._for_any_line_up(evidence, at), doubt=doubt)
            elif small.is_whole or not small.are_discharged or doubt:
                yield judged(claim, trials, small, doubt=doubt)
            else:
                # The proof is whole for a smaller claim, which says so; the rest of the claim stands apart.
                small.is_whole = True
                if name:
                    few = say("{who} adds no endless loop with any two cards that make none themselves", who=name)
                    more = say("With more cards than that, {who} sets off no chain without end", who=name)
                else:
                    few = say("{claim}, with up to three powers", claim=claim)
                    more = say("With more cards than that, they set off no chain without end")
                yield from (judged(few, trials, small), judged(more, trials))

    @property
    def _claim_of_the_game(self) -> str:
        caps = [each.clause.cap.range.high for each in self.subject.program.reactions if each.clause.cap]
        return say("With a cap of {cap} a turn, every cascade ends", cap=max(caps)) if caps else say("Every chain ends")


def _looks(sighting: Sighting) -> int:
    """A long turn counts as several."""
    return 1 + sighting.firings // _FIRINGS_OF_A_LOOK


def _has_a_round_of(rules: Collection[ir.Rule], program: Program, case: Case) -> bool:
    outcome, names = improvise(program, case), {rule.name for rule in rules}
    return bool(outcome and any({rule.name for rule in each} == names for each in rules_in_rounds(outcome)))


def _message(severity: Severity, who: str, others: str) -> str:
    if severity == "note":
        others = others or say("the board")
        return say("{who} fires along in a loop that {others} can make without it", who=who, others=others)
    if severity == "warning" and others:
        return say("{who} can loop with {others}, until a choice or a die ends it", who=who, others=others)
    if severity == "warning":
        return say("{who} can loop on its own, until a choice or a die ends it", who=who)
    if others:
        return say("{who} loops for ever with {others}", who=who, others=others)
    return say("{who} loops for ever on its own", who=who)
