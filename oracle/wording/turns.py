"""Words a turn for someone at the table: its outcome in one sentence, the board, and the chain with its rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from math import prod

from oracle.engine.endings import Pick
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome, to_move
from oracle.language.errors import BadInput
from oracle.language.text import listed
from oracle.wording.answers import chain_lines, next_text
from oracle.wording.changes import changes_text
from oracle.wording.replies import say
from oracle.wording.steps import Narrator
from oracle.wording.strip import strip

_MOST_LETTERS = 90

# For each question in turn, the answers that lead the same way.
_Way = tuple[tuple[Pick, ...], ...]


def shown_names(outcome: Outcome, lang: str) -> dict[str, str]:
    return Narrator(outcome, lang).shown


def sentence(outcome: Outcome, lang: str) -> str:
    """It names only those for whom something changed, and who plays next."""
    tell, summary, shown = partial(say, lang), outcome.summary(), shown_names(outcome, lang)
    finish, changes = outcome.names.race.program.variable_named("space").range.high, []
    for before, (name, at) in zip(outcome.case.racers, summary["at"].items(), strict=True):
        is_down, bronze = name in summary["tripped"], summary["bronze"].get(name, 0)
        facts = [tell("tripped")] if is_down and (at != before.at or not before.tripped) else []
        facts += [tell("stands up")] if before.tripped and not is_down and at not in (None, finish) else []
        facts += [tell("bronze", total=bronze)] if bronze != before.bronze else []
        places = zip(("first", "second"), summary["places"], strict=False)
        facts += [tell(place) for place, holder in places if holder == name and before.at != finish]
        if at != before.at or facts:
            verb = {before.at: "stays on", None: "is out", finish: "has finished"}.get(at, "ends on")
            aside = f" ({listed(facts, tell('and'))})" if facts else ""
            changes.append(tell(verb, racer=shown[name], space=at) + aside)
    clauses = [
        listed(changes, tell("and")) or tell("no change"),
        *[tell("loop" if outcome.trace.cuts else "capped")] * summary["loop"],
    ]
    over = tell("over")
    ending = next_text(outcome, lang) if summary["next"] else over[0].lower() + over[1:]
    return f"{(' ; ' if lang == 'fr' else '; ').join([*clauses, ending])} {changes_text(outcome, lang)}".rstrip()


def setting(outcome: Outcome, lang: str, *, with_edition: bool = True) -> str:
    race = outcome.names.race
    track, first = race.track.rule.names.get(lang, race.track.name), outcome.names.racers[0]
    if race.program.policies.player:
        first = outcome.names.deciders[to_move(lay_out(race.program, outcome.case).race)]
    first = shown_names(outcome, lang)[first]
    edition = [say(lang, "edition", edition=race.program.edition)] if race.program.edition and with_edition else []
    return ", ".join([say(lang, "setting", racer=first, track=track), *edition])


def told(outcome: Outcome, lang: str) -> Iterator[str]:
    yield from strip(outcome, lang)
    yield ""
    yield from chain_lines(outcome, lang)


def ways_text(outcome: Outcome, ways: Sequence[Sequence[Pick]], lang: str) -> str:
    """Ways that differ in one die or one pick only are said as one: "the die shows 1 or 2"."""
    merged: list[_Way] = [tuple((pick,) for pick in way) for way in ways]
    for at in reversed(range(max(map(len, merged)))):
        merged = _merged_at(merged, at)
    texts = [say(lang, "then").join(picks_text(outcome, picks, lang) for picks in way) for way in merged]
    count = max(sum(length <= _MOST_LETTERS for length in accumulate(map(len, texts))), 1)
    others = sum(prod(map(len, way)) for way in merged[count:])
    more = f" ({say(lang, 'and more' if others > 1 else 'one more', count=others)})" if others else ""
    return f"; {say(lang, 'or')} ".join(texts[:count]) + more


def _merged_at(ways: list[_Way], at: int) -> list[_Way]:
    groups: dict[object, _Way] = {}
    for way in ways:
        is_open = at < len(way) and not isinstance(way[at][0].answer, bool)
        key = (way[:at], way[at][0].decider, way[at + 1 :]) if is_open else (way,)
        groups[key] = (*way[:at], groups[key][at] + way[at], *way[at + 1 :]) if is_open and key in groups else way
    return list(groups.values())


def picks_text(outcome: Outcome, picks: Sequence[Pick], lang: str) -> str:
    """Alternative answers to one question."""
    program, shown, first = outcome.names.race.program, shown_names(outcome, lang), picks[0]

    def worded(pick: Pick) -> str:
        try:
            return shown.get(str(pick.answer)) or program.card_name(program.card_named(str(pick.answer)), lang)
        except BadInput:
            return program.word(str(pick.answer), lang)

    answers = listed([str(p.answer) if isinstance(p.answer, int) else worded(p) for p in picks], say(lang, "or"))
    if first.roller:
        return say(lang, "die of", racer=shown[first.roller], faces=answers)
    if first.decider is None:
        return say(lang, "die" if isinstance(first.answer, int) else "drawn", faces=answers)
    name = "picks" if not isinstance(first.answer, bool) else "takes" if first.answer else "leaves"
    return say(lang, name, racer=shown[first.decider], answers=answers)
