"""From a question to its reply. The command and the Python interface both come through here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from oracle.ask.reading import Inquiry, read_question
from oracle.ask.situations import Because, SituationReply, chances_json, chances_lines
from oracle.engine.cases import Case, Json
from oracle.engine.endings import endings
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome, play, to_move
from oracle.engine.rulesets import Ruleset
from oracle.engine.variations import variations
from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.wording.answers import answer_json, answer_text
from oracle.wording.replies import say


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
    question = read_question(ruleset.program, text)
    lang = wishes.lang or question.lang
    if not isinstance(question, Inquiry):
        return _situation(ruleset, _by_the_player(ruleset.program, question.case), wishes, lang, is_typed=True)
    if wishes.odds or wishes.win or wishes.can_win:
        needs = "--can-win needs" if wishes.can_win else "odds need"
        raise BadInput(f"{needs} a position: say which space each racer is on")
    from oracle.ask.inquiries import investigate
    from oracle.ask.inquiry_reply import inquiry_json, inquiry_lines

    result = investigate(ruleset, question)
    why = _why(result.ways, wishes, lang)
    text = "\n".join(inquiry_lines(result, why, lang))
    return Reply(text, inquiry_json(result, why, lang), lang, result.ways, result.answer == "undecided")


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
    if wishes.policy:
        from oracle.ask.choosing import chooser

        # What would be chosen under other rules is another question, so they are not compared.
        way = chooser(wishes.policy, lay_out(ruleset.program, case).race)
        found, is_typed = endings(ruleset.program, case, open_choices=way), False
    else:
        found = endings(ruleset.program, case, open_choices=not wishes.odds)
    others = variations(ruleset, case, found, open_choices=not wishes.odds) if is_typed else []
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
    found = prospect(ruleset.program, case, racer)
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

    found = (reasons(outcome.names.race.program, outcome.case, wishes.why) for outcome in outcomes)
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
