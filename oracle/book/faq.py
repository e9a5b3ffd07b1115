"""An expansion's questions and answers, made from the checker's notes and from the findings that were accepted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from oracle.book.clearance import Clearance, concerned
from oracle.book.content import Book
from oracle.check.findings import Finding
from oracle.engine.cases import Case, Json
from oracle.engine.outcome import play
from oracle.language import ir
from oracle.language.messages import Message
from oracle.wording.answers import outcome_text
from oracle.wording.blanks import blank_word
from oracle.wording.witnesses import position_text, steps

# These are about how a card is written or how strong it is, and never come up at the table.
_FOR_THE_DESIGNER = ("wording", "dead-rule", "balance")
_NO_REASON = "No reason given."
_CALLING_OFF = "call the race off"


def faq(book: Book, cards: Sequence[ir.Rule], clearance: Clearance) -> list[dict[str, Json]]:
    """Findings that ask the same question share it. Those about a card that is not printed are left out."""
    answers: dict[str, list[dict[str, Json]]] = {}
    for finding in clearance.findings:
        is_known = finding.accepted is not None or (finding.severity == "note" and finding.witness)
        if is_known and finding.kind not in _FOR_THE_DESIGNER and not concerned(finding, list(clearance.held)):
            answers.setdefault(_question(book, finding, cards), []).append(_answer(book, finding))
    if answers:
        book.note_untranslated_words()
    told: set[str] = set()
    for answer in (each for own in answers.values() for each in own):
        # A rule is quoted once, and named after that.
        answer["rule text"] *= answer["rule"] not in told
        told.add(answer["rule"])
    return [{"question": question, "answers": own} for question, own in answers.items()]


def _question(book: Book, finding: Finding, cards: Sequence[ir.Rule]) -> str:
    language = book.language
    names = dict.fromkeys([*(card.name for card in concerned(finding, cards)), *finding.cards])
    who = language.listed(book.names.get(name, name) for name in names) or language.say("this expansion")
    key = f"faq {finding.kind}"
    return language.mended(language.say(key if language.can_say(key) else "faq", cards=who))


def _settling(book: Book, finding: Finding) -> ir.Rule | None:
    program = book.program
    if finding.kind == "loop":
        return program.policies.cap_rule or program.policies.loop_rule
    if finding.kind in ("order", "conflict"):
        return program.policies.order_rule
    if finding.kind == "stall":
        return book.sources.declaring(program.rules, _CALLING_OFF)
    edges = (edge for edge in program.edges if edge.settled and finding.detail.endswith(edge.text))
    return next((edge.rule for edge in edges), None)


def _answer(book: Book, finding: Finding) -> dict[str, Json]:
    language, rule = book.language, _settling(book, finding)
    cases = [case for case in (finding.witness, finding.other) if case]
    # That a loop goes on for ever is said to the designer. At the table, the loop rule ends it.
    is_said = finding.kind not in ("loop", "order")
    message, reason = finding.message, finding.accepted if finding.accepted != _NO_REASON else None
    # The leaflet names a rule, and has no numbers.
    if rule and isinstance(message, Message) and "remark" in message.arguments:
        message = cast(str, message.arguments["finding"])
    # Not every stall goes so far that the race is called off.
    by_rule = "called off by" if finding.kind == "stall" else "by rule"
    return {
        "finding": book.verifier_says(message).removesuffix(".") + "." if is_said else "",
        "ruling": language.entry("checks", reason, reason) if reason else "",
        "rule": language.say(by_rule, rule=language.name(rule)) if rule else "",
        "rule text": language.text(rule) if rule else "",
        "examples": [_example(book, case, is_reseated=bool(at)) for at, case in enumerate(cases)],
    }


def _example(book: Book, case: Case, *, is_reseated: bool) -> dict[str, Json]:
    language, outcome = book.language, play(book.program, case)
    opening, rows = steps(outcome, language.code)
    track = language.say("on track", track=language.name(outcome.names.race.track.rule))
    setting = language.say("reseated") if is_reseated else track
    if case.start:
        setting += f". {language.say('from the very start')}"
    has_a_blank = ir.NO_CARD in outcome.names.race.cards and not is_reseated
    blank = language.say("blank means", blank=blank_word(book.program, language.code)) * has_a_blank
    return {
        "position": " ".join(
            filter(None, (f"{setting}.", blank, f"{position_text(outcome, language.code)}.", opening))
        ),
        "steps": [] if is_reseated else [text for text, _ in rows],
        "outcome": outcome_text(outcome, language.code),
    }
