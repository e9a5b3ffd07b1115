"""A claim that the designer made in a `promise` block is false, or claims nothing.

`docs/findings/promise.md` says which severity it has when.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations

from oracle.check import searches
from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, KindName, place_of
from oracle.check.kind import Bench, Kind, Suspicion, Task, cards_in, proof_of, rings
from oracle.check.kinds.edges import EdgeWatch
from oracle.check.promise_monitors import watch_promise
from oracle.check.witnesses import as_a_witness
from oracle.engine.cases import Case, Entrant
from oracle.engine.evaluation import value_in
from oracle.engine.improvising import improvise
from oracle.engine.limits import OutOfEffort
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.messages import listing, of_the_game, say
from oracle.language.program import Track
from oracle.language.text import listed
from oracle.proofs.alarms import is_silent
from oracle.proofs.induction import Induction, Result
from oracle.proofs.scopes import MostPowers, MostRacers, Scope
from oracle.proofs.verdicts import Obligations, Property, judged
from oracle.search.beam import find_race
from oracle.search.instruments import Instruments
from oracle.search.monitored import Sighting
from oracle.symbolic.position import OpenPosition

# Each seat that a power can have is an induction of its own, so races with powers are kept small.
_FEW_RACERS, _FEW_POWERS = 4, 2
# An induction asks a few large questions, and a check of the game itself has the time for them.
_STEPS_FOR_THE_GAME = 30
_WIDTHS = (20, 200, 1000)
_LOOKS = 25
_ENDING = "every turn lowers"
# Among the results of an induction, which are otherwise by promise.
_CHAINS = -1


@dataclass(eq=False)
class _Broken(ir.Monitor):
    promise: ir.Promise
    tested: ir.Monitor
    looks: int = 0


def ending_proof(evidence: Evidence) -> Obligations | None:
    """That every race ends, by the game's own `every turn lowers`."""
    return proof_of(evidence, _ENDING)


def chain_proof(evidence: Evidence) -> Obligations | None:
    """That every chain ends, in the positions that keep the game's promises."""
    shares = [each[_CHAINS][0] for each in evidence.proofs.get("induction", ())]
    return Obligations.together(shares) if shares else None


class Promises(Kind):
    def instrument(self, instruments: Instruments) -> None:
        subject, self._watches = self.subject, list[_Broken]()
        for promise in subject.program.promises:
            if (promise.rule.card == ir.NO_CARD or promise.rule in subject.cards) and self._tracks(promise):
                tested = instruments.added(ir.Monitor(promise.rule, only_counts=True))
                self._watches.append(broken := instruments.added(_Broken(promise.rule, promise, tested)))
                watch_promise(instruments, promise, ir.Alarm(broken), ir.Alarm(tested))
        self.monitors = [*self._watches]

    def _tracks(self, promise: ir.Promise) -> list[Track]:
        return [track for track in self.subject.tracks if track.name in (promise.tracks or [track.name])]

    # ---- Findings ----

    def _findings(self, evidence: Evidence, promise: ir.Promise) -> list[Finding]:
        return [
            each for each in evidence.findings.values() if (each.detail, each.place) == (promise.text, _place(promise))
        ]

    def is_explained(self, evidence: Evidence, sighting: Sighting) -> bool:
        """A few turns are looked at, since one promise can be broken for several causes."""
        watch = sighting.monitor
        assert isinstance(watch, _Broken)
        is_of_a_race = any(not variable.per_turn for variable in watch.promise.variables)
        if sighting.track not in self._tracks(watch.promise) or (is_of_a_race and not sighting.is_in_a_race):
            return True
        watch.looks += bool(self._findings(evidence, watch.promise))
        return watch.looks > (0 if is_of_a_race or watch.promise.rule.card == ir.NO_CARD else _LOOKS)

    def suspect(self, evidence: Evidence, sighting: Sighting, outcome: Outcome) -> Suspicion | None:
        monitor = sighting.monitor
        assert isinstance(monitor, _Broken)
        tracks, cause = [track.name for track in self._tracks(monitor.promise)], _cause(monitor, outcome)

        def shows(each: Outcome) -> bool:
            return rings(monitor, each) and each.case.track in tracks and _cause(monitor, each) in (cause, None)

        return Suspicion((monitor, cause), shows, partial(self._finding, monitor))

    def _finding(self, watch: _Broken, outcome: Outcome) -> Finding:
        promise, cause = watch.promise, _cause(watch, outcome)
        text, names = _words(promise), self.subject.names(cards_in(outcome) & {*self.subject.powers, promise.rule.card})
        kind: KindName = cause.finding.kind if cause else "promise"
        message = say("{who} can break the promise “{promise}”", who=listing(names) or say("A turn"), promise=text)
        if promise.rule.card != ir.NO_CARD:
            message = say("{who} breaks its promise “{promise}”", who=promise.rule.name, promise=text)
        if cause:
            message = say("{finding}: {cause}", finding=message, cause=of_the_game(cause.text, say("it")))
        return Finding(kind, "error", names, (), message, place=_place(promise), detail=promise.text)

    def after_play(self, evidence: Evidence) -> Iterator[Finding]:
        for watch in self._untested(evidence):
            searches.search_further(evidence, watch.promise.rule)
        return self.unseen(evidence)

    def _untested(self, evidence: Evidence) -> Iterator[_Broken]:
        subject = self.subject
        own = (each for each in self._watches if subject.is_the_box or each.rule in (*subject.examined, *subject.new))
        return (each for each in own if not self._is_tested(evidence, each))

    def unseen(self, evidence: Evidence) -> Iterator[Finding]:
        for promise in (each.promise for each in self._untested(evidence)):
            message = say(
                "The promise “{promise}” is untested: what it waits for did not happen in {count} turns",
                promise=_words(promise),
                count=evidence.seen.turns,
            )
            cards, detail = (promise.rule.name,) * (promise.rule.card != ir.NO_CARD), f"{promise.text} untested"
            yield Finding("promise", "warning", cards, (), message, place=_place(promise), detail=detail)

    def _is_tested(self, evidence: Evidence, watch: _Broken) -> bool:
        return evidence.rang(watch.tested) or evidence.rang(watch) or not watch.promise.reactions

    # ---- Claims ----

    @property
    def _inductive_scope(self) -> Scope:
        scope, seats = self.subject.scope, self.subject.program.seats
        few = max(seats[0], min(_FEW_RACERS, seats[-1]))
        return scope.narrowed(
            *[MostRacers(few)] * (bool(self.subject.powers) and few < seats[-1]),
            *[MostPowers(_FEW_POWERS)] * (len(self.subject.powers) > _FEW_POWERS),
        )

    def _open(self, evidence: Evidence) -> list[int]:
        return [at for at, each in enumerate(self._watches) if not self._findings(evidence, each.promise)]

    def tasks(self, evidence: Evidence, is_late: bool) -> Iterator[Task]:
        if is_late:
            yield from self._searches_for_the_ends(evidence)
            return
        scope, wanted = self._inductive_scope, self._open(evidence)
        yield from (Task(("promise", at), partial(Promises._for_any_cards, at=at)) for at in wanted)
        if wanted and (not scope.restrictions or (self.subject.deep and len(self.subject.powers) <= 6 * _FEW_POWERS)):
            for track in scope.tracks:
                for cards in scope.line_ups(self.subject.powers, track):
                    # Turning the table changes nothing, so the first card with a power sits first.
                    rest = (
                        sorted(set(permutations([*cards[1:], *[ir.NO_CARD] * scope.sizes[-1]][: scope.sizes[-1] - 1])))
                        if cards[1:]
                        else [(ir.NO_CARD,) * (scope.sizes[-1] - 1)]
                    )
                    for others in rest:
                        work = partial(
                            Promises._by_induction,
                            track=scope.tracks.index(track),
                            cards=(*(cards[:1] or [ir.NO_CARD]), *others),
                        )
                        yield Task("induction", work, is_long=True)

    def _for_any_cards(self, bench: Bench, *, at: int) -> Obligations:
        watch = self._watches[at]
        obligations = Obligations((scope := replace(bench.watched, tracks=tuple(self._tracks(watch.promise)))).text)
        is_silent(bench.survey(scope), watch, obligations, "never breaks the promise")
        return obligations

    def _by_induction(
        self, bench: Bench, *, track: int, cards: tuple[int, ...]
    ) -> dict[int, tuple[Obligations, Result]]:
        where, results = self.subject.tracks[track], dict[int, Result]()
        mine = {at: each for at, each in enumerate(self._watches) if where in self._tracks(each.promise)}
        bench.allowance.steps *= _STEPS_FOR_THE_GAME if self.subject.is_the_box else 1
        with suppress(OutOfEffort, RecursionError):
            position = OpenPosition(bench.watched.web_of(cards, where), where, cards, bench.allowance)
            induction = Induction(position, [each.promise for each in mine.values()])
            for at, watch in mine.items():
                results[at] = induction.judge(watch.promise, watch)
            bench.allowance.steps = min(bench.allowance.steps, self.subject.budget.steps)
            results[_CHAINS] = Result(proved=induction.ends_every_chain())
        found = {}
        line_up = listed([self.subject.program.card_name(card) for card in cards if card != ir.NO_CARD]) or "no power"
        tracks = {at: tuple(self._tracks(watch.promise)) for at, watch in mine.items()} | {_CHAINS: self.subject.tracks}
        for at in tracks:
            scope, result = replace(self._inductive_scope, tracks=tracks[at]), results.get(at, Result())
            found[at] = Obligations(scope.text, is_whole=not scope.restrictions), result
            found[at][0].discharge(f"every turn keeps it, with {line_up} on {where.name}", by_induction=result.holds)
        return found

    def _inductions(self, evidence: Evidence, at: int) -> list[tuple[Obligations, Result]]:
        return [each[at] for each in evidence.proofs.get("induction", ()) if at in each]

    def _proof(self, evidence: Evidence, at: int) -> Obligations | None:
        proof, inductions = proof_of(evidence, ("promise", at)), self._inductions(evidence, at)
        return (
            proof
            if (proof and proof.are_discharged) or not inductions
            else Obligations.together(each for each, _ in inductions)
        )

    def _ranges(self, evidence: Evidence) -> Iterator[tuple[int, int, tuple[int, int]]]:
        """For each measure that is proved: its promise, its place there, and its least and its most."""
        for at in self._open(evidence):
            results = [result for _, result in self._inductions(evidence, at)]
            for number, ends in enumerate(zip(*(each.ranges for each in results), strict=False)):
                yield at, number, (min(low for low, _ in ends), max(high for _, high in ends))

    def _searches_for_the_ends(self, evidence: Evidence) -> Iterator[Task]:
        for at, number, ends in self._ranges(evidence) if self.subject.is_the_box else ():
            for end in ends:
                yield Task(
                    ("end", at, number, end), partial(Promises._reach, at=at, number=number, end=end), is_long=True
                )

    def _reach(self, bench: Bench, *, at: int, number: int, end: int) -> Case | None:
        """The promise's own bounds say when a race can no longer get there."""
        subject, promise = self.subject, self._watches[at].promise
        program, measure, track = subject.program, promise.measures[number], self._tracks(promise)[0]
        plain = subject.plain + [ir.NO_CARD] * program.seats[0]
        names = Race.new(program, track, tuple(plain[: program.seats[0]])).names()
        start = Case("race", tuple(Entrant(name, 0) for name in names), track.name, start=True)

        def is_wanted(race: Race) -> bool:
            return race.over and value_in(race, measure.value) == end

        def promises(race: Race) -> tuple[int, int] | None:
            return (0, 0) if value_in(race, measure.least) <= end <= value_in(race, measure.most) else None

        races = (find_race(program, start, is_wanted, promises, width) for width in _WIDTHS)
        return next((outcome.case for outcome in races if outcome), None)

    def after_proofs(self, evidence: Evidence) -> Iterator[Finding]:
        def witnessed(finding: Finding, case: Case) -> Finding:
            witness = as_a_witness(self.subject.program, evidence.program, case, finding.id)
            return replace(finding, tracks=(case.track or "",), witness=witness)

        for at in self._open(evidence):
            for case in [result.witness for _, result in self._inductions(evidence, at) if result.witness][:1]:
                if outcome := improvise(evidence.program, case):
                    yield witnessed(self._finding(self._watches[at], outcome), case)
        for at, number, ends in self._ranges(evidence):
            name = self._watches[at].promise.measures[number].name
            messages = {
                "as low as": say(
                    "A race can end with {measure} as low as {end}", measure=of_the_game(name), end=ends[0]
                ),
                "as high as": say(
                    "A race can end with {measure} as high as {end}", measure=of_the_game(name), end=ends[1]
                ),
            }
            for (how, message), end in zip(messages.items(), ends, strict=True):
                for race in filter(None, evidence.proofs.get(("end", at, number, end), ())):
                    yield witnessed(Finding("promise", "note", (), (), message, detail=f"{name} {how}"), race)
        ending = (
            self._proof(evidence, at)
            for at in self._open(evidence)
            if self._watches[at].promise.lowers
            and len(self._tracks(self._watches[at].promise)) == len(self.subject.tracks)
        )
        if proofs := [each for each in ending if each and each.are_discharged][:1]:
            evidence.proofs[_ENDING] = [*proofs]

    def properties(self, evidence: Evidence) -> Iterator[Property]:
        ranges = list(self._ranges(evidence))
        for at, watch in enumerate(self._watches):
            rule, text = watch.promise.rule, _words(watch.promise)
            claim = (
                say("{who} keeps its promise “{promise}”", who=rule.name, promise=text)
                if rule.card != ir.NO_CARD
                else text
            )
            is_untested = any(each.detail == f"{watch.promise.text} untested" for each in evidence.findings.values())
            doubt = evidence.doubt([watch]) or (say("it never came to be tested") if is_untested else "")
            yield judged(
                claim,
                evidence.trials,
                proof := self._proof(evidence, at),
                is_refuted=at not in self._open(evidence),
                doubt=doubt,
            )
            for number, (low, high) in (each[1:] for each in ranges if each[0] == at):
                measure = of_the_game(watch.promise.measures[number].name)
                claim = say("When a race ends, {measure} is from {low} to {high}", measure=measure, low=low, high=high)
                yield judged(claim, evidence.trials, proof)


def _words(promise: ir.Promise) -> str:
    return of_the_game(promise.text.removesuffix("."))


def _place(promise: ir.Promise) -> str:
    return place_of(ir.Written(promise.place, promise.text))


def _cause(watch: _Broken, outcome: Outcome) -> EdgeWatch | None:
    rung = (each for each in outcome.names.race.program.monitors if each in outcome.trace.alarms)
    return next(
        (
            each
            for each in rung
            if isinstance(each, EdgeWatch) and each.rule is watch.rule and watch.promise.rule.card != ir.NO_CARD
        ),
        None,
    )
