"""From a question to its reply. The command and the Python interface both come through here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from oracle.ask.clauses import Question, Unread, is_nameless
from oracle.ask.positions import Situation
from oracle.ask.reading import Reader, inquiry
from oracle.ask.situations import Because, SituationReply, TooManyWays, bounded_endings, chances_json, chances_lines
from oracle.engine.cases import Case, Json
from oracle.engine.endings import Chooser, Ending
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome, play, to_move
from oracle.engine.rulesets import Ruleset
from oracle.engine.variations import Variation, variations
from oracle.language.errors import BadInput
from oracle.language.program import BLANK, Program
from oracle.language.text import listed
from oracle.wording.answers import answer_json, answer_text
from oracle.wording.blanks import as_in_a_case
from oracle.wording.replies import say
from oracle.wording.turns import shown_names, ways_text

_MOST_READINGS = 6


@dataclass(frozen=True)
class Wishes:
    """With no language, a typed question is answered in its own."""

    lang: str | None = None
    why: str | None = None
    odds: bool = False
    win: bool = False
    can_win: str | None = None
    # How the choices that are left open are made, for `odds` and `win`.
    policy: str | None = None

    def __post_init__(self) -> None:
        if self.policy and not (self.odds or self.win):
            raise BadInput("--policy goes with --odds or --win")


@dataclass(frozen=True)
class Reply:
    text: str
    json: Json
    lang: str
    # The turns that it shows, each with all its dice and choices.
    outcomes: Sequence[Outcome] = ()
    is_undecided: bool = False


def reply_to_words(ruleset: Ruleset, text: str, wishes: Wishes) -> Reply:
    """By the first of its readings that can be worked out, or else by looking it up."""
    reader = Reader(ruleset.program, text)
    lang, problems = wishes.lang or reader.lang, list[Unread]()
    for reading in islice(_distinct(reader.readings()), _MOST_READINGS):
        try:
            if isinstance(reading, Situation):
                return _position(ruleset, reading, wishes, lang)
            return _inquiry(ruleset, reading, wishes, lang)
        except Unread as problem:
            problems.append(problem)
            # It was understood, and another reading of it would be another question.
            if problem.reason != "unread":
                break
    return _looked_up(ruleset, reader, problems[-1] if problems else reader.problem, wishes, lang)


def _distinct(readings: Iterable[Situation | Question]) -> Iterator[Situation | Question]:
    seen = set()
    for reading in readings:
        if (question := reading.question if isinstance(reading, Situation) else reading) not in seen:
            seen.add(question)
            yield reading


def _needs_a_position(wishes: Wishes, because: str = "") -> None:
    if wishes.odds or wishes.win or wishes.can_win:
        needs = "--can-win needs" if wishes.can_win else "odds need"
        raise BadInput(f"{needs} a position: say which space each racer is on{because}")


def _understood(program: Program, question: Question, lang: str, blank: str = "") -> str:
    from oracle.ask.understanding import Paraphrase

    return Paraphrase(program, question, lang, blank).line()


def _inquiry(ruleset: Ruleset, question: Question, wishes: Wishes, lang: str) -> Reply:
    _needs_a_position(wishes)
    from oracle.ask.editions import differences
    from oracle.ask.inquiries import investigate
    from oracle.ask.inquiry_reply import inquiry_json, inquiry_lines
    from oracle.ask.looking_up import passage_lines, passages, passages_json
    from oracle.ask.sites import with_probes

    program = ruleset.program
    result = investigate(program, *with_probes(ruleset), question)
    others, why, understood = (
        differences(ruleset, result),
        _why(result.ways, wishes, lang),
        _understood(program, question, lang),
    )
    lines = [understood, *inquiry_lines(program, result, others, why, lang)]
    entry = inquiry_json(result, others, why, lang) | {"understood": _understood(program, question, lang, BLANK)}
    # A turn shows what comes of something at once, and a rule what comes of it later.
    is_general = question.ask == "what" and all(map(is_nameless, question.racers))
    if (result.answer == "undecided" or is_general) and (
        found := passages(ruleset, question.text, question.lang, lang, 2)
    ):
        lines, entry["see"] = [*lines, "", say(lang, "see also"), *passage_lines(found, lang)], passages_json(found)
    return Reply("\n".join(lines), entry, lang, result.ways, result.answer == "undecided")


def _looked_up(ruleset: Ruleset, reader: Reader, problem: Unread, wishes: Wishes, lang: str) -> Reply:
    from oracle.ask.looking_up import examples, passage_lines, passages, passages_json

    why_not = say(lang, problem.reason, **problem.values)
    _needs_a_position(wishes, f" ({why_not})")
    text = " ".join([reader.text, *(word for _, word in reader.mended)])
    if not (found := passages(ruleset, text, reader.lang, lang)):
        offered = (f'"{each}"' for each in examples(ruleset.program, reader.lang))
        raise BadInput("\n  ".join([say(lang, "nothing found", reason=why_not), *offered]))
    notes = [say(lang, "mended", typed=typed, word=word) for typed, word in reader.mended]
    lead = " ".join([say(lang, "looked up", reason=why_not), *notes])
    entry = {
        "question": reader.text,
        "answer": "see",
        "see": passages_json(found),
        "ways": [],
        "properties": [],
        "reason": why_not,
    }
    return Reply("\n".join([lead, *passage_lines(found, lang)]), entry, lang, is_undecided=True)


def _position(ruleset: Ruleset, found: Situation, wishes: Wishes, lang: str) -> Reply:
    program, question = ruleset.program, found.question
    found = replace(found, case=_by_the_player(program, found.case))
    if found.extras == 1 and program.policies.player is None and _depends_on_the_extra(program, found.case):
        return _inquiry(ruleset, inquiry(program, question), wishes, lang)
    is_plain = not (question.is_inferred or found.extras or found.watched or found.has_any_player or question.about)
    if not (found.watched or found.has_any_player):
        reply = _situation(ruleset, found.case, wishes, lang, is_typed=True)
    elif wishes.win or wishes.can_win or wishes.policy:
        raise Unread
    else:
        reply = _narrowed(ruleset, found, wishes, lang)
    if is_plain:
        return reply
    lines = [_understood(program, question, lang)]
    lines += [say(lang, "extras")] * bool(found.extras)
    spaces = {each.summary()["at"][question.about] for each in reply.outcomes} if question.ask == "where" else set()
    if len(spaces) == 1 and (end := spaces.pop()) is not None and end < program.variable_named("space").range.high:
        start = next(each.at or 0 for each in found.case.racers if each.card == question.about)
        lines.append(
            say(
                lang,
                "gets to",
                racer=shown_names(reply.outcomes[0], lang)[question.about or ""],
                space=end,
                count=end - start,
            )
        )
    noted = {"understood": _understood(program, question, lang, BLANK)}
    entries = reply.json | noted if isinstance(reply.json, dict) else [each | noted for each in reply.json]
    return replace(reply, text="\n".join([*lines, reply.text]), json=entries)


def _depends_on_the_extra(program: Program, case: Case) -> bool:
    """Whether it matters that the racer who makes up the race is far behind, and not far ahead."""
    if program.has_a_table:
        return False
    *named, extra = case.racers

    def endings_with(at: int) -> set[str]:
        placed = bounded_endings(program, replace(case, racers=(*named, replace(extra, at=at))), True)
        summaries = (each.outcome.summary() for each in placed)
        return {repr([(each["at"][one.card], one.card in each["tripped"]) for one in named]) for each in summaries}

    with suppress(TooManyWays):
        return endings_with(0) != endings_with(program.variable_named("space").range.high - 1)
    return False


def _narrowed(ruleset: Ruleset, found: Situation, wishes: Wishes, lang: str) -> Reply:
    from oracle.ask.narrowing import narrowed

    kept, question = narrowed(ruleset, found, open_choices=not wishes.odds), found.question
    every = bounded_endings(ruleset.program, kept.case, not wishes.odds)
    others = variations(ruleset, kept.case, every, open_choices=not wishes.odds)
    reply = _told(kept.case, kept.endings, others, wishes, lang, is_typed=True)
    if not question.asked or wishes.odds:
        return reply
    answer = "no" if not any(kept.holds) else "yes" if all(kept.holds) or question.ask == "can" else "depends"
    lead = say(lang, {"yes": "it is so", "no": "it is not", "depends": "it depends"}[answer])
    if any(kept.holds) and not all(kept.holds):
        ways = [way for ending, holds in zip(kept.endings, kept.holds, strict=True) if holds for way in ending.ways]
        lead = say(lang, f"{answer} if", picks=ways_text(kept.endings[0].outcome, ways, lang))
    whole = [{"name": "It never happens", "verdict": "exhausted", "scope": "every die and choice from this position"}]
    entries = [entry | {"holds": holds} for entry, holds in zip(reply.json, kept.holds, strict=True)]
    entry = {"question": question.text, "answer": answer, "ways": entries, "properties": whole * (answer == "no")}
    return replace(reply, text=f"{lead}\n{reply.text}", json=entry)


def _by_the_player(program: Program, case: Case) -> Case:
    """Typed words name only racers. Where players choose, "A chooses B" is said of the player to move."""
    if program.policies.player is None or not case.choices:
        return case
    names = lay_out(program, case)
    player = names.deciders[to_move(names.race)]
    return replace(case, choices=tuple((player, answer) for _, answer in case.choices))


def reply_to_cases(ruleset: Ruleset, cases: Sequence[Case], wishes: Wishes) -> Reply:
    lang = wishes.lang or "en"
    replies = [_with_its_editions(_case(ruleset, case, wishes, lang), case, ruleset.program) for case in cases]
    entries = [entry for reply in replies for entry in reply.json]
    outcomes = [outcome for reply in replies for outcome in reply.outcomes]
    return Reply(
        "\n\n".join(reply.text for reply in replies),
        entries,
        lang,
        outcomes,
        any(reply.is_undecided for reply in replies),
    )


def _with_its_editions(reply: Reply, case: Case, program: Program) -> Reply:
    if not case.editions or program.edition in map(str.lower, case.editions):
        return reply
    editions = listed(list(case.editions), say(reply.lang, "or"))
    note = say(reply.lang, "other edition", editions=editions, edition=program.edition or program.name)
    entries = [entry | {"written_for": list(case.editions)} for entry in reply.json]
    return replace(reply, text=f"{reply.text}\n  {note}", json=entries)


def _case(ruleset: Ruleset, case: Case, wishes: Wishes, lang: str) -> Reply:
    """Unless odds are asked for, a case has to give every die."""
    try:
        if wishes.odds or wishes.win or wishes.can_win:
            reply = _situation(ruleset, case, wishes, lang, is_typed=False)
            return replace(reply, text=f"{case.id}\n{reply.text}")
    except BadInput as error:
        raise case.problem(str(error)) from None
    outcome = play(ruleset.program, case)
    text, entry = answer_text(outcome, lang), answer_json(outcome, lang)
    for because in _why([outcome], wishes, lang):
        text, entry = "\n".join([text, "", *because.lines]), entry | {"why": because.json}
    return Reply(text, [entry], lang, [outcome])


def _situation(ruleset: Ruleset, case: Case, wishes: Wishes, lang: str, *, is_typed: bool) -> Reply:
    if wishes.can_win:
        return _prospect(ruleset, case, wishes.can_win, wishes, lang)
    if wishes.win:
        return _chances(ruleset, case, wishes, lang)
    way: bool | Chooser = not wishes.odds
    if wishes.policy:
        from oracle.ask.choosing import chooser

        # What would be chosen under other rules is another question, so they are not compared.
        way, is_typed = chooser(wishes.policy, lay_out(ruleset.program, case).race), False
    try:
        found = bounded_endings(ruleset.program, case, way)
    except TooManyWays:
        from oracle.ask.likeliest import likeliest

        if (best := likeliest(ruleset.program, case, wishes.policy or ("never" if wishes.odds else "random"))) is None:
            raise
        entries = [{"id": case.id, "outcomes": best.json(lang)}] if wishes.odds else best.json(lang)
        return Reply("\n".join(best.lines(lang)), entries, lang, [outcome for outcome, _ in best.outcomes])
    others = variations(ruleset, case, found, open_choices=not wishes.odds) if is_typed else []
    return _told(case, found, others, wishes, lang, is_typed=is_typed)


def _told(
    case: Case, found: list[Ending], others: list[Variation] | None, wishes: Wishes, lang: str, *, is_typed: bool
) -> Reply:
    outcomes = [ending.outcome for ending in found]
    reply = SituationReply(case, found, others, _why(outcomes, wishes, lang), lang, wishes.policy)
    noted = {"otherwise": reply.variations_json()} if is_typed else {}
    if wishes.odds:
        entries = [{"id": case.id, "outcomes": reply.outcomes_json()} | noted]
    else:
        entries = [entry | noted for entry in reply.outcomes_json()]
    return Reply("\n".join(reply.odds_lines() if wishes.odds else reply.lines()), entries, lang, outcomes)


def _prospect(ruleset: Ruleset, case: Case, racer: str, wishes: Wishes, lang: str) -> Reply:
    from oracle.ask.prospects import prospect_json, prospect_lines
    from oracle.ask.winning import prospect

    if wishes.odds or wishes.why or wishes.win:
        raise BadInput("--can-win is a question of its own, and cannot go with --odds, --win or --why")
    found = prospect(ruleset.program, case, as_in_a_case(ruleset.program, racer))
    text, shown = "\n".join(prospect_lines(found, lang)), [found.race] if found.race else []
    return Reply(text, [prospect_json(found, lang)], lang, shown, found.answer == "undecided")


def _chances(ruleset: Ruleset, case: Case, wishes: Wishes, lang: str) -> Reply:
    from oracle.ask.chances import chances

    if wishes.odds or wishes.why:
        raise BadInput("--win speaks of the whole race, and cannot go with --odds or --why, which speak of one turn")
    found = chances(ruleset.program, case, policy=wishes.policy)
    position = play(ruleset.program, replace(case, turns=0, start=False))
    return Reply("\n".join(chances_lines(found, position, lang)), [{"id": case.id} | chances_json(found)], lang)


def _why(outcomes: Iterable[Outcome], wishes: Wishes, lang: str) -> list[Because]:
    if wishes.why is None:
        return []
    from oracle.engine.reasons import reasons
    from oracle.wording.why import why_json, why_lines

    turns = ((outcome.names.race.program, outcome.case) for outcome in outcomes)
    found = (reasons(program, case, as_in_a_case(program, wishes.why)) for program, case in turns)
    return [Because(why_json(each, lang), list(why_lines(each, lang))) for each in found]


def as_cases(outcomes: Iterable[Outcome], question: str | None) -> list[dict[str, Json]]:
    """Each expects what happened, under the edition in which it happened."""
    cases = []
    for outcome in outcomes:
        race = outcome.names.race
        editions = (race.program.edition,) if race.program.edition else ()
        expect = outcome.summary() | (outcome.score() if outcome.case.is_a_moment else {})
        case = replace(outcome.case, track=race.track.name, editions=editions, expect=expect)
        cases.append(({"why": question} if question else {}) | case.to_json())
    return cases
