"""A card meets a special case of moving: a move that comes to nothing or falls short (`zero-move`), or a warp that
slips past a trigger or leaves the board (`warp`). The game's rules mark these cases with `edge` lines.

`docs/findings/edges.md` says which severity it has when.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from oracle.check.empty_picks import EmptyPicks
from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, KindName
from oracle.check.kind import Silent, Suspicion, Watch, cards_in, rings
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.footprints import of_code, of_routine
from oracle.language.kernel import ME
from oracle.language.messages import of_the_game, say
from oracle.search.instruments import Instruments, Rewriter, Site
from oracle.search.monitored import Sighting

_NOBODYS = "can go by the space or the points of a racer when there is no such racer"


@dataclass(eq=False)
class EdgeWatch(Watch):
    text: str


class Edges(Silent):
    def claim(self, name: str) -> str:
        return say("{who} meets no case that the rules leave open", who=name or say("Each card"))

    def instrument(self, instruments: Instruments) -> None:
        subject = self.subject
        for rule in subject.examined:
            edges = [
                each for each in subject.program.edges if not each.settled or (subject.new and rule.card != ir.NO_CARD)
            ]
            raised = {event for each in self._own(instruments, rule) for event, _ in of_code(each.body).raises}
            met = {each.event: each for each in edges if each.event in raised and not (each.missed or each.shaped_by)}
            alarms = {event: self._alarm(instruments, rule, edge) for event, edge in met.items()}
            alarms |= self._empty_picks(
                instruments, rule, next((each.kind for each in met.values() if not each.settled), "zero-move")
            )
            instruments.rewrite(rule, partial(_rung, alarms), through_the_games_actions=True)
            for edge in edges:
                self._watch_from_afar(instruments, rule, edge)
        if subject.is_the_box:
            raised = {event for event, _ in of_routine(instruments.phases["turn"]).raises}
            met_by_all = (
                each for each in subject.program.edges if each.event in raised and not (each.missed or each.shaped_by)
            )
            alarms = {edge.event: self._alarm(instruments, edge.rule, edge) for edge in met_by_all}
            instruments.phases["turn"] = Rewriter(partial(_rung, alarms)).action(instruments.phases["turn"])

    def _own(self, instruments: Instruments, rule: ir.Rule) -> Iterator[ir.Reaction]:
        return map(instruments.reactions.__getitem__, self.subject.reactions_of(rule))

    def _alarm(self, instruments: Instruments, rule: ir.Rule, edge: ir.Edge) -> ir.Alarm:
        is_a_card = rule.card != ir.NO_CARD
        who = rule.name if rule in self.subject.examined else say("The rule “{name}”", name=rule.name)
        if edge.text == _NOBODYS:
            message = say("{who} can go by the space or the points of a racer when there is no such racer", who=who)
        else:
            message = of_the_game(edge.text, who)
        if not edge.settled:
            message = say("{finding}; no rule says what happens then", finding=message)
        elif rule is not edge.rule:
            cited = say("rule {number}", number=edge.rule.number) if edge.rule.number else edge.rule.name
            message = say("{finding} ({remark})", finding=message, remark=cited)
        detail = edge.text if is_a_card else f"{rule.name} {edge.text}"
        finding = Finding(
            cast(KindName, edge.kind),
            "note" if edge.settled else "error",
            (rule.name,) * is_a_card,
            (),
            message,
            detail=detail,
        )
        self.monitors.append(watch := instruments.added(EdgeWatch(rule, finding, edge.text)))
        return ir.Alarm(watch)

    def _empty_picks(self, instruments: Instruments, rule: ir.Rule, kind: str) -> dict[ir.Event, ir.Alarm]:
        event = ir.Event("an empty pick", (("culprit", ir.RACER),))
        for reaction in self.subject.reactions_of(rule):
            instruments.reactions[reaction] = EmptyPicks(instruments.reactions[reaction], event).reaction
        if not any((event, "when") in of_code(each.body).raises for each in self._own(instruments, rule)):
            return {}
        return {event: self._alarm(instruments, rule, ir.Edge(rule, kind, _NOBODYS, False, event, None, None))}

    def _watch_from_afar(self, instruments: Instruments, rule: ir.Rule, edge: ir.Edge) -> None:
        """The card would have answered an event that does not take place, or has shaped the value that leads here."""
        own = self.subject.reactions_of(rule)
        if missing := [each for each in own if (each.event, each.mode) == (edge.missed, "when")]:
            alarm = self._alarm(instruments, rule, edge)
            for reaction in missing:
                instruments.watcher(reaction, (alarm,), edge.event)
        elif shapers := [each for each in own if each.event is edge.shaped_by]:
            shaped = instruments.ghost(ir.Range(ir.TRUTH, 0, 1), instruments.racers, per_turn=True)
            for reaction in shapers:
                instruments.after_beginning(reaction, ir.Write(shaped, (ME,), ir.YES))
            watcher = replace(shapers[0], bindings=(), guard=ir.Read(ir.TRUTH, shaped, (ME,)), locals=1)
            instruments.watcher(watcher, (self._alarm(instruments, rule, edge),), edge.event, outlasting=True)

    def suspect(self, evidence: Evidence, sighting: Sighting, outcome: Outcome) -> Suspicion | None:
        monitor = sighting.monitor
        assert isinstance(monitor, EdgeWatch)
        usual = super().suspect(evidence, sighting, outcome)
        assert usual is not None
        empty = [
            each
            for each in self.monitors
            if isinstance(each, EdgeWatch) and each.text == _NOBODYS and each is not monitor
        ]

        def shows(each: Outcome) -> bool:
            # A warp that goes astray because it went by nobody's space has one cause.
            return rings(monitor, each) and not any(
                other.rule is monitor.rule and rings(other, each) for other in empty
            )

        def finding(small: Outcome) -> Finding | None:
            """What a rule of the game meets is news only if it takes no power."""
            is_news = monitor.rule in self.subject.examined or cards_in(small).isdisjoint(self.subject.powers)
            return usual.finding(small) if is_news else None

        return replace(usual, shows=shows, finding=finding)


def _rung(alarms: dict[ir.Event, ir.Alarm], statement: ir.Statement, site: Site) -> ir.Block:
    match statement:
        case ir.Moment(body=(ir.Raise(event=event),)) if event in alarms:
            return (alarms[event],)
    return (statement,)
