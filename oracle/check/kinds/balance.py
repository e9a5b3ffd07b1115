"""A card is far stronger than the best of the others, decides a race before it has begun, or shuts a racer out.

`docs/findings/balance.md` says which severity it has when.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise, product

from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, Frequency, Severity
from oracle.check.kind import Kind
from oracle.check.missed_turns import IN_A_ROW, watch_missed_turns
from oracle.check.witnesses import as_a_witness
from oracle.engine.evaluation import value_in
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.kernel import SEATED, operation
from oracle.language.messages import listing, say
from oracle.language.program import Track
from oracle.proofs.verdicts import Property, judged
from oracle.search.estimates import Estimate, rate
from oracle.search.instruments import Instruments, Site
from oracle.search.job import Job
from oracle.search.monitored import Burst, Focus, Sighting
from oracle.search.plan import Plan
from oracle.search.sightings import from_start
from oracle.search.tally import CardRecord, Tally

# A card is measured against others only if there are some, and they have raced enough.
_FEWEST_RIVALS, _FEWEST_RACES, _OWN_RACES_TO_ONE = 3, 100, 15
_SHARE_OF_FIRST_ROUNDS, _RACES, _RACERS = 0.05, 200, 4
_RACES_SO_FAR = (0, 2, 8, 25, 75, _RACES)
_FEW = 0.01
# To win less is to lose more than half as often as an average card among five.
_WELL = 0.6
_MOST_PARTNERS = 4
_SHARE_OF_MISSED_TURNS = 0.2
_BEST_RIVALS = 3
_FIRST_ROUND, _MISSED_TURNS = "first round", "missed turns"


class Balance(Kind):
    def instrument(self, instruments: Instruments) -> None:
        program = self.subject.program
        self._early, self._shut_out = (instruments.added(ir.Monitor(None)) for _ in range(2))
        self.monitors, self._fired = [self._early], Counter[frozenset[int]]()
        if self.subject.examined and self.subject.new and program.policies.player is None:
            watch_missed_turns(instruments, ir.Alarm(self._shut_out))
        self._measured: set[ir.Rule] = set()
        turns = instruments.ghost(ir.Range(ir.NUMBER, 0, program.seats[-1] + 1), per_turn=False)
        played = ir.Read(ir.NUMBER, turns, ())
        is_late = operation(ir.TRUTH, ir.Op.LESS, operation(ir.NUMBER, ir.Op.COUNT, SEATED), played)
        instruments.rewrite_everywhere(
            partial(_after_a_win, program.variable_named("winner"), ir.If(is_late, (), (ir.Alarm(self._early),)))
        )
        instruments.around(
            "turn", (ir.Write(turns, (), operation(ir.NUMBER, ir.Op.ADD, played, ir.Constant(ir.NUMBER, 1))),)
        )
        instruments.around("resume", (ir.Write(turns, (), ir.Constant(ir.NUMBER, turns.range.high)),))

    def is_explained(self, evidence: Evidence, sighting: Sighting) -> bool:
        """One race says nothing. The cards that fired in it are worth counting with."""
        self._fired.update(
            frozenset(cards) for size in (0, 1, 2) for cards in combinations(sorted(sighting.fired), size)
        )
        return True

    def after_play(self, evidence: Evidence) -> Iterator[Finding]:
        yield from self._strengths(evidence)
        new, known = {card.card for card in self.subject.cards}, list[frozenset[int]]()
        suspects = [
            cards for cards, _ in self._fired.most_common() if cards & new or not self.subject.is_of_cards_alone
        ]
        pairs = [cards for cards in suspects if len(cards) == 2][: _MOST_PARTNERS * len(new or {0})]
        for cards in (*sorted((cards for cards in suspects if len(cards) < 2), key=sorted), *pairs):
            if not any(each <= cards for each in known) and (finding := self._first_rounds(evidence, cards)):
                known.append(cards)
                yield finding
        if evidence.rang(self._shut_out):
            alone = [frozenset[int]()] * (not self.subject.is_of_cards_alone) + [frozenset({each}) for each in new]
            findings = (self._missed_turns(evidence, cards) for cards in alone)
            # Once a house rule does it, it does so beside every card.
            for finding in filter(None, findings):
                yield finding
                if not finding.cards:
                    break

    @property
    def _severity(self) -> Severity:
        return "note" if self.subject.is_the_box else "warning"

    def _strengths(self, evidence: Evidence) -> Iterator[Finding]:
        records: dict[int, CardRecord] = {}
        for tally in evidence.tallies.values():
            for card, record in tally.cards.items():
                records[card] = records.get(card, CardRecord()) + record
        for rule in (rule for rule in self.subject.cards if rule.card in records):
            own, name = records[rule.card], evidence.program.card_name
            # Where races do not end, few are played.
            fewest = _FEWEST_RACES if self.subject.is_the_box else min(own.races // _OWN_RACES_TO_ONE, _FEWEST_RACES)
            measured = {card: each for card, each in records.items() if each.races >= fewest > 0 and card != ir.NO_CARD}
            rivals = [
                card for card in measured if card != rule.card and evidence.program.cards[card] not in self.subject.new
            ]
            if len(rivals) < _FEWEST_RIVALS or rule.card not in measured or not self.subject.scope.has_every_card:
                continue
            self._measured.add(rule)
            best = max(rivals, key=lambda card: measured[card].first / measured[card].races)
            wins, most = rate(own.first, own.races), measured[best].first / measured[best].races
            if 2 * (1 - wins.low) < 1 - most:
                message = say(
                    "{who} wins {share}% of its races, where the best other card, {best}, wins {most}%",
                    who=rule.name,
                    share=round(100 * wins.value),
                    best=name(best),
                    most=round(100 * most),
                )
                yield Finding("balance", self._severity, (rule.name,), (), message, detail="wins")
            elif rule in self.subject.new:
                rivals.sort(key=lambda card: -measured[card].first / measured[card].races)
                yield from self._at_its_best(evidence, rule, rivals[:_BEST_RIVALS])
            best = max(rivals, key=lambda card: measured[card].bronze / measured[card].races)
            takes, most = own.bronze / own.races, max(measured[best].bronze / measured[best].races, 0)
            if takes > max(2 * most, most + 3):
                message = say(
                    "{who} averages {points} points a race, where the best other card, {best}, picks up {most}",
                    who=rule.name,
                    points=round(takes),
                    best=name(best),
                    most=str(round(most, 1)),
                )
                yield Finding("balance", self._severity, (rule.name,), (), message, detail="points")

    def _at_its_best(self, evidence: Evidence, rule: ir.Rule, rivals: list[int]) -> Iterator[Finding]:
        # Looking ahead is too slow where chains or races do not end, and those have to be mended first.
        is_endless = any(each.unfinished > _FEW * each.races for each in evidence.tallies.values())
        if is_endless or any(each.severity == "error" for each in evidence.of_kind("loop", "stall")):
            return
        openings, strong = _openings(evidence), dict[tuple[int, Track], tuple[float, float, int]]()
        for race, track in product(sorted(openings), self.subject.tracks):
            if own := _wins(evidence, rule.card, openings[race], track, bar=_WELL):
                others = ((_wins(evidence, card, openings[race], track), card) for card in rivals)
                most, best = max(((each.value, card) for each, card in others if each), default=(1, ir.NO_CARD))
                if 2 * (1 - own.value) < 1 - most:
                    strong[race, track] = own.value, most, best
        if strong:
            share, most, best = max(strong.values())
            message = say(
                "Played well, {who} wins {share}% of its races, where the best other card, {best}, wins {most}%",
                who=rule.name,
                share=round(100 * share),
                best=evidence.program.card_name(best),
                most=round(100 * most),
            )
            if len(races := sorted({race for race, _ in strong})) < len(openings):
                remark = say("in race {numbers}", numbers=listing(map(str, races)))
                message = say("{finding} ({remark})", finding=message, remark=remark)
            tracks = tuple(dict.fromkeys(track.name for _, track in strong))
            yield Finding("balance", self._severity, (rule.name,), tracks, message, detail="wins")

    def _first_rounds(self, evidence: Evidence, cards: frozenset[int]) -> Finding | None:
        message = say("{who} can settle a race in its first round", who=self._who(cards))
        return self._if_common(evidence, cards, self._early, _SHARE_OF_FIRST_ROUNDS, message, _FIRST_ROUND)

    def _missed_turns(self, evidence: Evidence, cards: frozenset[int]) -> Finding | None:
        message = say("{who} can make a racer miss {count} turns in a row", who=self._who(cards), count=IN_A_ROW)
        return self._if_common(evidence, cards, self._shut_out, _SHARE_OF_MISSED_TURNS, message, _MISSED_TURNS)

    def _who(self, cards: frozenset[int]) -> str:
        house_rules = (rule.name for rule in self.subject.new if rule.card == ir.NO_CARD)
        return listing([*house_rules, *self.subject.names(cards)] or [say("The board")])

    def _if_common(
        self, evidence: Evidence, cards: frozenset[int], monitor: ir.Monitor, share: float, message: str, detail: str
    ) -> Finding | None:
        """In races of these cards among blanks."""
        subject, seats = self.subject, self.subject.program.seats
        size = min(max(_RACERS, seats[0]), seats[-1])
        burst = Burst([tuple(sorted(cards))], range(size, size + 1), subject.tracks, _RACES, openings=[])
        (harvest,) = evidence.play([burst], Focus(reseats=False, examples=6))
        examples = [each for each in harvest.sightings if each.monitor is monitor]
        if harvest.in_races[monitor] < share * harvest.races or not examples:
            return None
        finding = Finding("balance", self._severity, subject.names(cards), (), message, detail=detail)
        race = from_start(min(examples, key=lambda each: (each.turns, len(each.race_picks))))
        return replace(
            finding,
            tracks=tuple(dict.fromkeys([race.track or "", *(each.track.name for each in examples)])),
            witness=as_a_witness(subject.program, evidence.program, race, finding.id),
            frequency=Frequency(harvest.in_races[monitor], harvest.races, size),
        )

    def properties(self, evidence: Evidence) -> Iterator[Property]:
        for rule in self.subject.cards if self.subject.new else ():
            is_refuted = any(rule.name in each.cards for each in evidence.of_kind("balance"))
            if is_refuted or rule in self._measured:
                yield judged(
                    say("{who} is not far stronger than the other cards", who=rule.name),
                    evidence.trials,
                    is_refuted=is_refuted,
                )


def _openings(evidence: Evidence) -> dict[int, Race]:
    """For each race of a game, by its number. Those in which a new card did nothing were not kept."""
    program = evidence.program
    afresh, number = Race.new(program, program.tracks[0], ()), program.variable_if_any("race number")
    if number is None:
        return {1: afresh}
    openings = {race: afresh.copy() for race in range(1, value_in(afresh, program.terms["races in a game"]) + 1)}
    for race, opening in openings.items():
        opening.write(number, (), race)
    return openings | {each.read(number): each for each in evidence.openings}


def _wins(evidence: Evidence, card: int, opening: Race, track: Track, bar: float = 0) -> Estimate | None:
    """Its share of its races. None as soon as that is unlikely to reach the bar."""
    module = evidence.engine.module
    plan = Plan.of(evidence.program, _RACES, featured=(card,), tracks=(track,), policy="lookahead")
    job, total = replace(Job.of(plan, module), opening=bytes(module.memory.image(opening))), Tally()
    for races in pairwise(_RACES_SO_FAR):
        total.include(job.play(range(*races)).tally)
        wins = rate(total.cards[card].first, total.cards[card].races)
        if (bar and total.unfinished) or wins.high < bar:
            return None
    return wins


def _after_a_win(winner: ir.Variable, alarm: ir.Statement, statement: ir.Statement, site: Site) -> ir.Block:
    return (statement, alarm) if isinstance(statement, ir.Write) and statement.variable is winner else (statement,)
