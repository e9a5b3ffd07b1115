"""Where another edition would answer a question with no position otherwise."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from oracle.ask.clauses import HOLDS
from oracle.ask.inquiries import Inquiry, Investigation
from oracle.ask.sites import with_probes
from oracle.ask.trials import Findings, plainest
from oracle.ask.watching import MEASURES, Bell, Watch
from oracle.engine.endings import as_seen
from oracle.engine.improvising import improvise
from oracle.engine.outcome import Outcome, play
from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import is_a_borrower
from oracle.language.program import Program


@dataclass(frozen=True)
class Difference:
    options: tuple[str, ...]
    # The other answer, if it is another; and a turn that shows it, or else how one that was shown ends there.
    answer: str
    outcome: Outcome | None
    # Which of the turns that were shown it is, from 1.
    turn: int = 0


def differences(ruleset: Ruleset, result: Investigation) -> list[Difference]:
    found: dict[object, Difference] = {}
    for each in _each(ruleset, result):
        key = each.answer, each.turn, each.outcome and not each.answer and as_seen(each.outcome)
        found[key] = replace(found[key], options=found[key].options + each.options) if key in found else each
    return list(found.values())


def _each(ruleset: Ruleset, result: Investigation) -> Iterator[Difference]:
    for edition in (each for each in ruleset.program.editions if each != ruleset.program.edition):
        try:
            option, (program, probes) = f"--edition {edition}", with_probes(ruleset, edition)
        except BadInput:
            # A card of the user's may be written for one edition only.
            continue
        again = [improvise(program, each.case) for each in result.ways]
        changed = [at for at, each in enumerate(again) if each and as_seen(each) != as_seen(result.ways[at])]
        # An example that plays the same settles a "can", and two settle an "it depends".
        is_settled = not changed and (
            result.answer == "depends" or (result.answer, result.question.ask) == ("yes", "can")
        )
        if not is_settled and (answered := _answered(option, program, probes, result)):
            yield answered
        elif changed and (outcome := again[changed[0]]):
            yield Difference((option,), "", play(program, outcome.case), changed[0] + 1)


def _answered(option: str, watched: Program, probes: Sequence[ir.Reaction], result: Investigation) -> Difference | None:
    """Among the same racers, by play alone."""
    question = result.question
    if not result.settings or not (question.asked or question.ask in MEASURES):
        return None
    with suppress(BadInput):
        cards = {card for each in result.settings for card in each.cards}
        is_wide = (
            result.is_of_any_cards
            or any(each.verb == HOLDS for each in question.given)
            or any(is_a_borrower(watched, watched.cards[card]) for card in cards)
        )
        inquiry = Inquiry(watched, Watch(watched, probes, question, None if is_wide else cards))
        if result.is_of_any_cards and result.properties[-1].verdict == "proved" and inquiry.everywhere.are_discharged:
            return None
        settings = (replace(each, track=watched.track_named(each.track.name)) for each in result.settings[:6])
        found = sum(map(inquiry.trials.within, settings), Findings())
        found += next(inquiry.trials.anywhere(inquiry.tracks, share=0.3)) if result.is_of_any_cards else Findings()
        if not found.bells:
            return None
        if question.ask in MEASURES:
            known = (result.values["count"], result.values["most"])
            bells: list[Bell] = [each for each in plainest(found.bells) if not known[0] <= each.value <= known[1]]  # type: ignore[operator]
            answer = "other" if bells else ""
        else:
            verdict, yes, no = inquiry.verdict(found)
            was_so = result.answer in ("yes", "depends")
            answer, bells = verdict if verdict != (result.answer if was_so else "no") else "", no if was_so else yes
        if answer:
            outcome = inquiry.trials.witness(found.of(bells))
            return Difference((option,), answer, outcome and inquiry.shown(outcome))
    return None
