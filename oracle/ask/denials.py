"""A "no" is proved, or says that it is not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from oracle.ask import clauses as said
from oracle.ask.clauses import Unread
from oracle.ask.inquiries import Inquiry, Investigation
from oracle.ask.proving import NEVER, STEPS, borrows, can_be_proved, examples, is_impossible
from oracle.ask.trials import Findings, Setting
from oracle.ask.watching import Bell
from oracle.engine.cases import Case
from oracle.engine.improvising import improvise
from oracle.proofs.verdicts import Obligations, Trials, judged
from oracle.symbolic.room import room_for_terms
from oracle.symbolic.smt import Allowance


def denial(inquiry: Inquiry, found: Findings, spent: int, bells: Sequence[Bell]) -> Investigation:
    """No turn has shown it. The solver may yet find one."""
    question, asked = inquiry.question, inquiry.question.asked
    assert asked is not None
    if asked.verb.kind == "power" and asked.object and not inquiry.trials.rang[inquiry.watch.aimed]:
        # That power is not aimed at anybody, so the words do not mean what they seem to.
        raise Unread
    is_of_all = not (inquiry.has_conditions or question.is_closed)
    settings = found.settings or [Setting(inquiry.trials.named, inquiry.size, track) for track in inquiry.tracks]
    played = Trials(inquiry.scope(() if is_of_all else settings, spent + found.turns), ("sweep",))
    result = Investigation(question, "no", "it is not" if question.ask == "does" else "it cannot", settings=settings)
    if not inquiry.has_conditions and inquiry.everywhere.are_discharged:
        return replace(result, properties=[judged(NEVER, played, inquiry.everywhere)], is_of_any_cards=True)
    proof, missed = _among(inquiry, settings)
    if missed and (rare := _rare(inquiry, missed)):
        return replace(rare, settings=settings)
    if not inquiry.events and asked.subject:
        bells = [each for each in bells if each.value == inquiry.watch.racers.index(asked.subject)] or bells
    example = inquiry.trials.witness(found.of(bells)) if question.given and inquiry.has_conditions else None
    turns = [("", inquiry.shown(example))] if example else []
    result = replace(result, turns=turns, properties=[judged(NEVER, played, proof)], is_of_any_cards=is_of_all)
    if not proof.are_discharged:
        return replace(result, answer="undecided", lead="not proved")
    if is_of_all:
        properties = [
            replace(result.properties[0], name="It takes more cards or racers than these"),
            judged(NEVER, played),
        ]
        # What befalls a racer is mostly the doing of other cards, so a proof without them says little.
        if asked.is_a_state or asked.verb.kind == "power" or asked.verb == said.USES_ITS_POWER:
            return replace(result, lead="no with these", properties=properties)
        return replace(result, answer="undecided", lead="not proved", properties=properties)
    if question.ask == "can" and not inquiry.watch.tied and not question.is_closed:
        wide = next(inquiry.trials.anywhere(inquiry.tracks, share=0.3))
        if other := inquiry.trials.witness(wide.of(wide.bells_that_hold)):
            return replace(result, lead="not by itself", turns=[*turns, ("by other means", inquiry.shown(other))])
    return result


def _among(inquiry: Inquiry, settings: Sequence[Setting]) -> tuple[Obligations, Case | None]:
    """A proof for these settings, as far as it got; or a turn that chance has missed."""
    watch, allowance, missed = inquiry.watch, Allowance(STEPS), list[Case]()
    proof = Obligations(inquiry.scope(settings, 0, "from any position"))

    def is_never_reached() -> bool:
        cards = {card for each in settings for card in each.cards}
        return not (inquiry.has_conditions or borrows(watch, settings)) and is_impossible(watch, inquiry.tracks, cards)

    def has_no_example() -> bool:
        if not can_be_proved(watch, settings):
            return False
        missed.extend(
            filter(None, [next((case for each in settings for case in examples(watch, each, allowance)), None)])
        )
        return not missed

    with room_for_terms():
        proof.discharge(NEVER, from_what_reaches_it=is_never_reached, one_whole_turn=has_no_example)
    return proof, missed[0] if missed else None


def _rare(inquiry: Inquiry, case: Case) -> Investigation | None:
    outcome, question = improvise(inquiry.trials.program, case), inquiry.question
    for bell in outcome.trace.alarms if outcome else ():
        if outcome and isinstance(bell, Bell) and bell.holds:
            turn = inquiry.shown(inquiry.trials.shrunk(outcome, bell))
            if question.ask == "can":
                return Investigation(question, "yes", "it can", {}, [("", turn)])
            return Investigation(question, "depends", "it depends", {}, [("side yes", turn)])
    return None
