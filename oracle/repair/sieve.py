"""Finds out cheaply what is wrong with each of many versions of a card. Only the real check can say that nothing is.

The versions are cards of one game, which is compiled once with the checker's monitors. Each replays the witnesses
that are known, and then plays briefly with their cards. The gentlest that show nothing meet every other card.
"""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar, cast

from oracle.check import searches
from oracle.check.blame import inquiries
from oracle.check.evidence import Evidence
from oracle.check.findings import Finding
from oracle.check.kind import Kind, Watch
from oracle.check.kinds.balance import Balance
from oracle.check.kinds.conflict import Conflicts
from oracle.check.kinds.wording import disagreements
from oracle.check.proving import KINDS
from oracle.check.reseating import Seatings, compared_variables
from oracle.check.subject import Subject
from oracle.compiled.protocol import Source, Trouble
from oracle.editing.versions import Versions, load_versions, scratch_file
from oracle.engine.budget import Budget
from oracle.engine.cases import Case, Entrant
from oracle.engine.improvising import improvise
from oracle.engine.outcome import Outcome
from oracle.engine.series import Phase
from oracle.engine.tables import memories
from oracle.language import ir
from oracle.language.walking import nodes
from oracle.repair.brief import Brief
from oracle.repair.change import Yardstick
from oracle.repair.printed_texts import TextNeeds, rewrite_texts
from oracle.search.instruments import Instruments
from oracle.search.monitored import Burst, Focus, MonitoredEngine, Sighting, Watched
from oracle.search.sightings import played_again
from oracle.search.tally import Tally

Value = TypeVar("Value")

# Trials for each line-up: of one that has shown a finding, and of the card with any other.
_SUSPECT, _SUSPECT_AT_LENGTH, _ANY = 30, 200, 40
# How many turns are played again in which one monitor rang for the same cards.
_LOOKS = 3
_RACES_FOR_LIFE = (30, 300)
_RACES_FOR_RESTS, _WORK_OF_A_RACE = 100, 1500
# Of a batch, so many that show nothing are enough, and no more than so many meet every other card.
_ENOUGH, _MOST_SWEPT = 2, 6
# Shares of a check's whole games: to see how races open, and to measure the other cards too.
_FOR_OPENINGS, _FOR_BALANCE = 0.03, 0.25


@dataclass(frozen=True)
class Draft:
    members: str
    texts: TextNeeds
    # Drafts of one family are not swept once one of them has passed.
    family: object = None
    is_last_resort: bool = False


@dataclass
class Sifted:
    # By id, as findings about the original.
    faults: dict[str, Finding] = field(default_factory=dict)
    # None if it was not worth measuring.
    change: float | None = None
    differing: float = 0
    rewritten: dict[str, str] = field(default_factory=dict)
    is_swept: bool = False


def sift(brief: Brief, drafts: Sequence[Draft], known: Sequence[Finding]) -> list[Sifted | None]:
    """None for one that does not load. It runs in another process."""
    with scratch_file() as path, _without_collections():
        versions = load_versions(brief.ruleset, brief.card, [each.members for each in drafts], path)
        loaded = {card: draft for card, draft in zip(versions.cards, drafts, strict=True) if card}
        results = _Sieve(brief, versions, known).sifted(loaded) if loaded else {}
    return [results[card] if card else None for card in versions.cards]


@contextmanager
def _without_collections() -> Iterator[None]:
    """Nearly all that a batch builds lives until it ends."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class _Sieve:
    def __init__(self, brief: Brief, versions: Versions, known: Sequence[Finding]) -> None:
        self._brief, self._versions, self._original = brief, versions, versions.original
        self._known, self._tolerated = list(known), list(brief.tolerated)
        self._cards = tuple(filter(None, versions.cards))
        asked = brief.subject(versions.program)
        self._others = [
            card for card in asked.pool if card not in {each.card for each in (*self._cards, self._original)}
        ]
        pool = (*self._others, *(each.card for each in (self._original, *self._cards)))
        new = (*(each for each in asked.new if each.card != ir.NO_CARD), *self._cards)
        self._subject = replace(asked, new=new, new_tracks=(), pool=tuple(sorted(pool)))

    def sifted(self, drafts: dict[ir.Rule, Draft]) -> dict[ir.Rule, Sifted]:
        results = {card: Sifted() for card in drafts}
        self._set_up()
        hopeful = [card for card, draft in drafts.items() if self._is_hopeful(card, draft, results[card])]
        for card in hopeful:
            self._note(results[card], self._among_suspects(card, results[card], _SUSPECT))
            results[card].change, results[card].differing = self._yardstick.change(card)
        self._judge_the_counts(results, hopeful)
        self._sweep_the_best(drafts, results)
        return results

    def _set_up(self) -> None:
        subject, instruments = self._subject, Instruments(self._versions.program)
        self._kinds: list[Kind] = [kind(subject, instruments) for kind in KINDS if kind is not Conflicts]
        # One at a time, or each version would contest every other.
        self._kinds += (Conflicts(self._alone(card), instruments) for card in (self._original, *self._cards))
        searches.add_sampling(instruments)
        self._program = program = instruments.program()
        self._kind_of = {monitor: kind for kind in self._kinds for monitor in kind.monitors}
        self._compared = compared_variables(subject, program)
        engine = MonitoredEngine(program, self._compared)
        is_weighed = any(each.kind == "balance" and not each.witness for each in self._known)
        games = Evidence(
            replace(self._alone(self._original), budget=Budget(play=_FOR_BALANCE if is_weighed else _FOR_OPENINGS)),
            engine,
        )
        searches.whole_games(games)
        among_blanks = Burst([()], program.seats, subject.tracks, _RACES_FOR_RESTS, openings=games.openings)
        engine.learn_where_racers_rest(among_blanks, _RACES_FOR_RESTS * _WORK_OF_A_RACE)
        self._evidence = Evidence(subject, engine)
        self._evidence.openings, self._evidence.tallies = games.openings, games.tallies

    def _alone(self, card: ir.Rule) -> Subject:
        return replace(self._subject, new=(card,), pool=tuple(sorted((*self._others, card.card))))

    @cached_property
    def _yardstick(self) -> Yardstick:
        plan = self._brief.plan(self._brief.ruleset.program, policy="random")
        return Yardstick(plan, replace(self._versions, program=self._program), self._evidence.engine.module)

    # ---- The stages ----

    def _is_hopeful(self, card: ir.Rule, draft: Draft, result: Sifted) -> bool:
        """Unless it shows all that the original does."""
        self._note(result, (each for each in self._known if each.id not in result.faults and self._replays(card, each)))
        # Conditions are many, and nearly any of them would mend what has no witness.
        judged = [each for each in self._brief.findings if each.witness or not draft.texts.has_a_new_condition]
        if judged and all(each.id in result.faults for each in judged):
            return False
        result.rewritten = rewrite_texts(self._subject, self._original, card, draft.texts)
        self._note(result, (self._as_the_originals(card, each) for each in disagreements(self._subject, card)))
        return not all(each.id in result.faults for each in self._brief.findings)

    def _among_suspects(self, card: ir.Rule, result: Sifted, trials: int) -> Iterator[Finding]:
        unshown = (each for each in self._known if each.id not in result.faults)
        companies = dict.fromkeys(((), *(tuple(self._seated(each.witness)) for each in unshown if each.witness)))
        return self._played(card, result, [(card.card, *each) for each in companies], trials)

    def _judge_the_counts(self, results: dict[ir.Rule, Sifted], hopeful: Sequence[ir.Rule]) -> None:
        """Lines that never ran, promises that were never tested, and strength."""
        evidence, cards = self._evidence, {each.name: each for each in (self._original, *hopeful)}

        def own(findings: Iterable[Finding]) -> list[tuple[ir.Rule, Finding]]:
            return [(cards[each.cards[0]], each) for each in findings if each.cards and each.cards[0] in cards]

        unseen: list[tuple[ir.Rule, Finding]] = []
        for step, races in enumerate(_RACES_FOR_LIFE):
            for card in dict.fromkeys(card for card, _ in unseen) if step else cards.values():
                burst = Burst([(card.card,)], self._program.seats, self._program.tracks, races, self._others)
                for harvest in evidence.play([burst, replace(burst, scatters=8)], Focus(reseats=False, examples=0)):
                    evidence.seen.include(harvest)
            unseen = own(each for kind in self._kinds for each in kind.unseen(evidence))
        if any(each.kind == "balance" for each in self._known):
            records = {card: self._yardstick.record(card) for card in hopeful}
            evidence.tallies[0] = Tally(cards={card.card: record for card, record in records.items() if record})
            for card in (card for card, record in records.items() if not record):
                self._note(results[card], (each for each in self._known if each.kind == "balance"))
            unseen += own(
                each for kind in self._kinds if isinstance(kind, Balance) for each in kind.after_play(evidence)
            )
        asked = {each.id for each in self._known}
        # What is too rare for so little play is not held against any version.
        rare = {each.id for card, each in unseen if card is self._original} - asked
        for card, finding in ((card, self._as_the_originals(card, each)) for card, each in unseen if card in results):
            self._note(results[card], [finding] * (finding.id not in rare))

    def _sweep_the_best(self, drafts: dict[ir.Rule, Draft], results: dict[ir.Rule, Sifted]) -> None:
        clean = [card for card, each in results.items() if not each.faults and each.change is not None]
        powers, passed, swept = [each for each in self._others if each in self._subject.powers], set[object](), 0
        replayed = len(self._brief.findings)
        for card in sorted(clean, key=lambda card: (drafts[card].is_last_resort, results[card].change)):
            if len(passed) >= _ENOUGH or swept >= _MOST_SWEPT:
                break
            result = results[card]
            if drafts[card].family in passed:
                continue
            self._note(result, (each for each in self._known[replayed:] if self._replays(card, each)))
            if not result.faults:
                self._note(result, self._among_suspects(card, result, _SUSPECT_AT_LENGTH))
            if not result.faults and result.differing:
                swept += 1
                self._note(result, self._played(card, result, [(card.card, each) for each in powers], _ANY))
            result.is_swept = True
            passed |= set() if result.faults else {drafts[card].family}

    # ---- Findings ----

    def _note(self, result: Sifted, findings: Iterable[Finding]) -> None:
        for finding in findings:
            if not any(_is_the_same(each, finding) for each in self._tolerated):
                known = next((each for each in self._known if _is_the_same(each, finding)), None)
                self._known += [finding] * (known is None and finding.witness is not None)
                result.faults.setdefault((known or finding).id, known or finding)

    def _company(self, finding: Finding) -> Iterator[int]:
        return (self._program.card_named(name) for name in finding.cards if name != self._original.name)

    def _seated(self, witness: Case) -> list[int]:
        """A finding does not always name all the cards that it takes."""
        cards = {self._program.card_named(each.card) for each in witness.racers}
        return sorted(cards - {ir.NO_CARD, self._original.card})

    def _as_the_originals(self, card: ir.Rule, finding: Finding) -> Finding:
        witness = finding.witness and _renamed(finding.witness, card.name, self._original.name)
        return replace(finding, cards=_renamed(finding.cards, card.name, self._original.name), witness=witness)

    def _replays(self, card: ir.Rule, finding: Finding) -> bool:
        if finding.witness is None or finding.kind == "balance":
            return False
        case = _renamed(finding.witness, self._original.name, card.name)
        racers = (
            replace(
                each, memory={name: value for name, value in each.memory.items() if name in self._memories(each.card)}
            )
            for each in case.racers
        )
        case = replace(case, racers=tuple(racers), **({"turns": 0} if finding.kind == "stall" else {}))  # type: ignore[arg-type]
        if (outcome := improvise(self._program, case)) is None:
            return False
        if finding.kind == "loop":
            return _loops(card, outcome)
        if finding.kind == "order":
            seatings = Seatings.of(outcome, self._compared)
            return bool(seatings and not seatings.is_at_the_line)
        monitors: Iterable[Watched] = outcome.trace.alarms
        if finding.kind == "conflict" and any(self._contests(card, each) for each in monitors):
            return True
        if finding.kind == "stall":
            monitors = [Trouble.KEEPS_THE_TURN if finding.detail else Trouble.ENDLESS]
        shown = (self._shown(card, self._sighted(each, outcome), outcome) for each in filter(self._matters, monitors))
        return any(each and _is_the_same(finding, each) for each in shown)

    def _contests(self, card: ir.Rule, monitor: Watched) -> bool:
        """Brief play seldom shows that two replacements differ. So a known pair must not meet, or be optional."""
        if not isinstance(self._kind_of.get(monitor), Conflicts):
            return False
        code = tuple(each.body for each in self._subject.reactions_of(card) if each.mode == "instead")
        return not any(isinstance(each, ir.May) for each in nodes(code))

    def _memories(self, name: str) -> dict[str, ir.Variable]:
        return memories(self._program, self._program.card_named(name))

    def _sighted(self, monitor: Watched, outcome: Outcome) -> Sighting:
        race, module = outcome.names.race, self._evidence.engine.module
        return Sighting(monitor, frozenset(race.cards), race.cards, race.track, Phase.TURN, False, 0, 0, module, b"", 0)

    def _matters(self, monitor: Watched) -> bool:
        is_a_note = isinstance(monitor, Watch) and monitor.finding.severity == "note"
        return monitor in self._kind_of and monitor is not Trouble.SEATING_AT_THE_LINE and not is_a_note

    def _played(
        self, card: ir.Rule, result: Sifted, line_ups: Sequence[tuple[int, ...]], trials: int
    ) -> Iterator[Finding]:
        seats, tracks = self._program.seats, self._subject.tracks
        line_ups = [each for each in line_ups if len(each) <= seats[-1]]
        if not line_ups:
            return
        sizes, count = (
            range(min(max(3, seats[0]), seats[-1]), min(max(4, seats[0]), seats[-1]) + 1),
            trials * len(line_ups),
        )
        bursts = [
            Burst(line_ups, sizes, tracks, count * 2 // 3, policy=Source.ALWAYS, scatters=16),
            Burst(line_ups, sizes, tracks, count // 3, seed=1, scatters=16),
            Burst(line_ups, seats, tracks, count // 12 + len(line_ups), seed=2),
        ]
        # Whole races of one that stalls are slow, and it will be played again with whatever mends that.
        stalls = any(each.kind == "stall" for each in result.faults.values())
        harvests = self._evidence.play(bursts[: len(bursts) - stalls], Focus([card.card]))
        for harvest in harvests:
            self._evidence.seen.include(harvest)
        sightings = (each for harvest in harvests for each in harvest.sightings if self._matters(each.monitor))
        looks, shown = Counter[tuple[Watched, frozenset[int]]](), list[Sighting]()
        for sighting in sorted(sightings, key=lambda each: (len(each.fired), each.firings)):
            monitor = sighting.monitor
            looks[monitor, sighting.fired] += 1
            if looks[monitor, sighting.fired] > _LOOKS:
                continue
            if any(each.monitor is monitor and each.fired <= sighting.fired for each in shown):
                continue
            if finding := self._looked_into(card, result, sighting):
                shown.append(sighting)
                yield finding

    def _looked_into(self, card: ir.Rule, result: Sifted, sighting: Sighting) -> Finding | None:
        def with_its_cards(kind: str, findings: Iterable[Finding], cards: Iterable[int]) -> Finding | None:
            return next((each for each in findings if each.kind == kind and {*self._company(each)} <= {*cards}), None)

        monitor, kind = sighting.monitor, self._kind_of[sighting.monitor]
        if sighting.is_of_seating and len(sighting.fired) > 2:
            return None
        # Where the seating was seen to decide before, the compiled engine is taken at its word.
        if sighting.is_of_seating and (known := with_its_cards("order", self._known, sighting.fired)):
            return known
        if monitor is Trouble.LOOP and (known := with_its_cards("loop", result.faults.values(), sighting.fired)):
            return known
        if monitor is Trouble.ENDLESS and (known := with_its_cards("stall", self._known, sighting.cards)):
            return known
        if self._contests(card, monitor) and (known := with_its_cards("conflict", self._known, sighting.cards)):
            return known
        if kind.is_explained(self._evidence, sighting):
            return None
        outcome = next(played_again(sighting, kind.lasts(monitor)), None)
        return self._shown(card, sighting, outcome) if outcome else None

    def _shown(self, card: ir.Rule, sighting: Sighting, outcome: Outcome) -> Finding | None:
        """As the checker would have it, but not shrunk."""
        if sighting.monitor is Trouble.LOOP:
            names = self._subject.names(sighting.fired)
            finding = Finding("loop", "error", names, (), "") if _loops(card, outcome) else None
        elif suspicion := self._kind_of[sighting.monitor].suspect(self._evidence, sighting, outcome):
            finding = suspicion.finding(outcome) if suspicion.shows(outcome) else None
        else:
            finding = None
        if finding is None or finding.severity == "note":
            return None
        return self._as_the_originals(card, replace(finding, witness=outcome.case))


def _loops(card: ir.Rule, outcome: Outcome) -> bool:
    return any(not each.clears_the_suspects() and each.is_endless() for each in inquiries(outcome, [card]))


def _is_the_same(known: Finding, seen: Finding) -> bool:
    """A turn that was not shrunk may have more cards in it, and a promise may break for another cause."""
    if known.kind in ("loop", "order"):
        return known.kind == seen.kind and {*known.cards} <= {*seen.cards}
    return known.is_like(seen) or (
        known.place != "" and known.detail == seen.detail != "" and known.cards[:1] == seen.cards[:1]
    )


def _renamed(value: Value, old: str, new: str) -> Value:
    """Wherever a case names the card."""
    match value:
        case str():
            renamed: object = new + value[len(old) :] if value == old or value.startswith(f"{old}: ") else value
        case dict():
            renamed = {_renamed(key, old, new): _renamed(each, old, new) for key, each in value.items()}
        case list() | tuple():
            renamed = type(value)(_renamed(each, old, new) for each in value)
        case Case() | Entrant():
            renamed = replace(value, **_renamed(vars(value), old, new))
        case _:
            renamed = value
    return cast(Value, renamed)
