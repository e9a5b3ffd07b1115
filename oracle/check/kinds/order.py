"""A turn that ends differently depending on where the waiting racers sit.

`docs/findings/order.md` says which severity it has when.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, Severity
from oracle.check.kind import Bench, Kind, Suspicion, Task, cards_in, proof_of
from oracle.check.printed_game import is_so_as_printed
from oracle.check.reseating import Seatings, compared_variables, for_reseating, keep_the_claim
from oracle.check.searches import FEW_CARDS
from oracle.check.witnesses import as_a_witness
from oracle.compiled.protocol import Trouble
from oracle.engine import tables
from oracle.engine.cases import Case
from oracle.engine.improvising import improvise
from oracle.engine.outcome import Outcome
from oracle.engine.series import Phase
from oracle.language import ir
from oracle.language.footprints import Footprint, is_a_borrower, of_code, of_routine
from oracle.language.messages import listing, say
from oracle.language.program import Program
from oracle.language.walking import nodes, nodes_with_definitions
from oracle.proofs.alarms import is_its_owners_turn
from oracle.proofs.verdicts import Obligations, Property, judged
from oracle.search.instruments import Instruments
from oracle.search.monitored import Sighting

# Of the turns that need three cards or more, so many are looked into unless all sets of three are asked for.
_MOST_CROWDED, _MOST_CROWDED_IN_THE_BOX = 2, 40
# Nor is it worth following such a turn through a loop.
_MOST_FIRINGS, _MOST_FIRINGS_OF_A_SAMPLE = 100, 25


class Seating(Kind):
    def instrument(self, instruments: Instruments) -> None:
        self.monitors = [Trouble.SEATING, Trouble.SEATING_AT_THE_LINE]
        self._anyway: set[frozenset[int]] = set()
        # By a finding's id, the new cards that are themselves one of the two whose order decides.
        self._deciding: dict[str, set[str]] = {}
        self._lists_all = self.subject.deep or len(self.subject.powers) <= FEW_CARDS
        self._crowded, self._most_crowded = 0, _MOST_CROWDED_IN_THE_BOX if self.subject.is_the_box else _MOST_CROWDED
        self._elsewhere: dict[Program, tuple[Program, list[ir.Variable]]] = {}
        keep_the_claim(instruments)

    # ---- Findings ----

    def is_explained(self, evidence: Evidence, sighting: Sighting) -> bool:
        subject, findings = self.subject, evidence.of_kind("order")
        is_slight = sighting.monitor is Trouble.SEATING_AT_THE_LINE
        # Who is set up first goes by the order of play, as who plays next does.
        if sighting.phase is Phase.START and not sighting.firings:
            return True
        if any(evidence.cards_of(each) <= sighting.fired and each.is_slight <= is_slight for each in findings):
            return True
        if len(sighting.fired) <= 2:
            return sighting.fired in self._anyway
        longest = _MOST_FIRINGS if self._lists_all else _MOST_FIRINGS_OF_A_SAMPLE
        if sighting.firings > longest or any(cards <= sighting.fired for cards in self._anyway if cards):
            return True
        if is_slight or (self._crowded >= self._most_crowded and not (self._lists_all and len(sighting.fired) == 3)):
            return True
        printed = frozenset(card for card in sighting.fired if subject.program.cards[card] not in subject.new)
        if evidence.as_printed.shows(printed, sighting.monitor):
            return True
        self._crowded += 1
        return False

    def suspect(self, evidence: Evidence, sighting: Sighting, outcome: Outcome) -> Suspicion | None:
        compared = compared_variables(self.subject, evidence.program)
        if not (both := Seatings.of(outcome, compared)):
            return None
        # A new card that is only a third power is worth no more than a note, of which there could be dozens.
        is_a_bystander = self.subject.is_of_cards_alone and both.deciding.isdisjoint(self.subject.new)
        if is_a_bystander and not self._lists_all and len(sighting.fired) > 2:
            return None

        def shows(each: Outcome) -> bool:
            again = Seatings.of(each, compared)
            return bool(again and again.is_at_the_line <= both.is_at_the_line and self._concerns(each))

        # A house rule or a track meets every conflict of the printed cards, and shrinking each would take minutes.
        may_be_printed = both.deciding.isdisjoint(self.subject.new) and not self.subject.is_of_cards_alone
        if may_be_printed and (
            evidence.as_printed.shows(sighting.fired, sighting.monitor)
            or is_so_as_printed(self.subject, outcome, lambda each: True, self._decides_under)
        ):
            self._anyway.add(sighting.fired)
            return None
        return Suspicion(
            (cards_in(outcome), both.is_at_the_line), shows, partial(self._finding, evidence, compared), tries=60
        )

    def _concerns(self, outcome: Outcome) -> bool:
        cards = cards_in(outcome)
        return any(card.card in cards for card in self.subject.cards) or not (
            self.subject.is_of_cards_alone or self.subject.is_the_box
        )

    def _finding(self, evidence: Evidence, compared: list[ir.Variable], outcome: Outcome) -> Finding | None:
        subject, both = self.subject, Seatings.of(outcome, compared)
        cards = cards_in(outcome).difference(subject.plain)
        assert both is not None
        new = {rule.card for rule in subject.new} & cards
        # A card that only stands there, as one whose power is copied, is one of many that would do.
        if subject.is_of_cards_alone and new and both.firing <= new:
            cards = frozenset(new)
        deciding = [
            rule for rule in subject.examined if rule in both.deciding or (rule.card in cards and len(cards) <= 2)
        ]
        # What is new may only have led into it.
        monitor = self.monitors[both.is_at_the_line]
        if both.deciding.isdisjoint(subject.new) and evidence.as_printed.shows(cards - new, monitor):
            return None
        names, is_slight = subject.names(cards), both.is_at_the_line or both.is_for_a_supply(compared)
        house_rules = [rule.name for rule in subject.new if rule.card == ir.NO_CARD and not new]
        who = [*house_rules, *names] or [say("the board")]
        is_a_tie = len(who) == 1 and not is_slight and any(map(self._can_tie, deciding))
        if both.is_at_the_line:
            message = say("The seating decides who crosses the line first, with {who}", who=listing(who))
        elif is_slight:
            message = say("The seating decides who gets the last of a supply, with {who}", who=listing(who))
        elif is_a_tie:
            message = say("The seating decides whom {who} picks where racers tie; let a player choose", who=who[0])
        elif who[1:]:
            message = say("The seating decides between {who}", who=listing(who))
        else:
            message = say("The seating decides what {who} does", who=who[0])
        is_a_copy = (
            any(is_a_borrower(subject.program, subject.program.cards[card]) for card in cards - new) and len(cards) == 2
        )
        severity: Severity = "warning" if subject.new and len(cards) <= 2 and not (is_slight or is_a_copy) else "note"
        detail = ", ".join((*house_rules, *["tie"] * is_a_tie))
        finding = Finding("order", severity, names, (), message, detail=detail, is_slight=is_slight)
        self._deciding.setdefault(finding.id, set()).update(rule.name for rule in deciding)
        return finding

    def _can_tie(self, rule: ir.Rule) -> bool:
        code = tuple(each.code for each in self.subject.reactions_of(rule))
        picks = (each for each in nodes_with_definitions(code) if isinstance(each, ir.Fold) and each.kind == "best")
        # No two racers tie for a seat.
        return any(of_code(each.value).reads for each in picks)

    def finished(self, evidence: Evidence, finding: Finding) -> Finding:
        assert finding.witness is not None
        outcome = improvise(evidence.program, finding.witness)
        both = outcome and Seatings.of(outcome, compared_variables(self.subject, evidence.program))
        assert both
        other = as_a_witness(self.subject.program, evidence.program, both.other.case, f"{finding.id}-reseated")
        return replace(finding, other=other)

    def holds_under(self, program: Program, finding: Finding) -> bool:
        return finding.kind != "order" or not finding.witness or self._decides_under(program, finding.witness)

    def _decides_under(self, rules: Program, case: Case) -> bool:
        if rules not in self._elsewhere:
            self._elsewhere[rules] = for_reseating(self.subject, rules)
        program, compared = self._elsewhere[rules]
        return bool((outcome := improvise(program, case)) and Seatings.of(outcome, compared))

    # ---- Claims ----

    def _is_refuted(self, evidence: Evidence, name: str) -> bool:
        return any(not name or name in self._deciding[each.id] for each in evidence.of_kind("order"))

    def tasks(self, evidence: Evidence, is_late: bool) -> Iterator[Task]:
        for at, (name, rules) in enumerate(self.subject.claimants):
            if not is_late and not self._is_refuted(evidence, name) and not any(map(self._goes_by_the_seats, rules)):
                yield Task(("order", at), partial(Seating._prove, at=at))

    def _goes_by_the_seats(self, rule: ir.Rule) -> bool:
        """Whether the seating could bear on it even in its own turn."""
        program, reactions = self.subject.program, self.subject.reactions_of(rule)
        code, in_order = tuple(each.code for each in reactions), _in_order(program)
        # What any turn does in order is the game's own matter.
        own = tuple(action.body for action in of_code(code).calls - of_routine(program.policies.turn).calls)
        return (
            rule.card == ir.NO_CARD
            or is_a_borrower(program, rule)
            # What a `while` holds is in no clause's code.
            or any(each.clause.is_lasting or (each.event, each.mode) in in_order.raises for each in reactions)
            or any(map(_is_in_order, nodes_with_definitions((code, own))))
            or not in_order.reads.isdisjoint(_changed_as_no_turn_does(program, (code, own)))
        )

    def _prove(self, bench: Bench, *, at: int) -> Obligations:
        """The active racer's powers go first, wherever the others sit."""
        scope = self.subject.scope
        obligations = Obligations(scope.text)
        all(
            is_its_owners_turn(bench.survey(scope), each, obligations)
            for each in self.subject.reactions_of(*self.subject.claimants[at][1])
        )
        return obligations

    def properties(self, evidence: Evidence) -> Iterator[Property]:
        for at, (name, rules) in enumerate(self.subject.claimants):
            if self.subject.reactions_of(*rules) and self.subject.program.seats[-1] > 2:
                claim = (
                    say("Seating never decides between {who} and another power", who=name)
                    if name
                    else say("Seating never decides between two powers")
                )
                yield judged(
                    claim,
                    evidence.trials,
                    proof_of(evidence, ("order", at)),
                    is_refuted=self._is_refuted(evidence, name),
                )


def _changed_as_no_turn_does(program: Program, code: object) -> set[ir.Variable]:
    """What it sets by itself, and what it changes for the whole table, as a finish line that is brought nearer."""
    usual = of_routine(program.policies.turn).writes
    set_here = {node.variable for node in nodes(code) if isinstance(node, ir.Write)}
    return set_here | {each for each in of_code(code).writes - usual if not tables.is_personal(each)}


@cache
def _in_order(program: Program) -> Footprint:
    """What is read and raised wherever racers are taken one by one."""
    code = (program.policies.start.body, program.policies.turn.body, *(each.code for each in program.reactions))
    everywhere = (code, *(action.body for action in of_code(code).calls))
    return of_code(tuple(filter(_is_in_order, nodes_with_definitions(everywhere))))


def _is_in_order(node: object) -> bool:
    match node:
        case ir.ForEach():
            return node.domain.range.type == ir.RACER
        case ir.Call():
            return any(each.type == ir.RACERS for each in node.arguments)
        case ir.Together() | ir.Fold(kind="best") | ir.Operation(op=ir.Op.SEATS):
            return True
    return False
