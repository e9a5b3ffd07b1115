"""Finds the nearest question that can be read, by mending the place where reading stops, again and again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

from oracle.ask.lexicon import BREAK, Lexicon, words_of
from oracle.ask.parsing import Parsed, Stuck, parse
from oracle.language.program import BLANK
from oracle.language.text import name_key

_MOST_TRIES = 120
_LEAST_LIKENESS = 0.76
_LONGEST_SLIP = 3
# What each repair costs. A respelling costs less than all of them.
_INSERTED, _REPLACED, _DROPPED = 0.6, 0.9, 1.0
# Added to the cost of losing a word that has a meaning.
_KNOWN = 1.0


def nearest_question(lexicon: Lexicon, text: str, makes_sense: Callable[[Parsed], bool]) -> str | None:
    waiting, seen = [(0.0, text)], {text}
    for _ in range(_MOST_TRIES):
        if not waiting:
            break
        cost, attempt = waiting.pop(waiting.index(min(waiting)))
        result = parse(lexicon, attempt)
        if isinstance(result, Parsed):
            if makes_sense(result):
                return attempt
            continue
        for more, mended in _repairs(lexicon, attempt, result):
            if (mended := " ".join(mended.split()).replace(" ,", ",")) not in seen:
                seen.add(mended)
                waiting.append((cost + more, mended))
    return None


def _repairs(lexicon: Lexicon, text: str, stuck: Stuck) -> Iterator[tuple[float, str]]:
    words = words_of(text)
    at = words.index(stuck.word) if stuck.word else len(words)
    if not stuck.word:
        body = text.rstrip(" ?.!")
        if "NUMBER" in stuck.expected:
            yield _INSERTED, f"{body} 1"
        if words:
            yield _DROPPED + _KNOWN, text[: words[-1].start]
        return
    before, rest, after = text[: stuck.word.start], text[stuck.word.start :], text[stuck.word.end :]
    loss = _KNOWN * any(lexicon.senses_at(words, at))
    if at and not loss:
        # The slip may be in the second word of a name or a phrase.
        yield from _respellings(lexicon, text, at - 1, None, stuck.lang)
    respellings = _respellings(lexicon, text, at, stuck.expected | {BREAK, "RACER"}, stuck.lang)
    yield from ((cost + loss, mended) for cost, mended in respellings)
    if respellings and not loss:
        return
    if "NUMBER" in stuck.expected and not loss and "RACER" not in stuck.expected:
        yield _REPLACED, f"{before}{stuck.word.text.partition('.')[0] if stuck.word.text[0].isdigit() else 1}{after}"
    if "RACER" in stuck.expected and not loss and stuck.word.text.istitle():
        yield _INSERTED, f"{before}{BLANK}{after}"
    if BREAK in stuck.expected:
        yield _INSERTED, f"{before}, {rest}"
    for rank, kind in enumerate(kind for kind in ("ON", "ROLLS", "WITH", "HAPPENING") if kind in stuck.expected):
        usual = lexicon.usual(kind, stuck.lang)
        yield _INSERTED + rank / 100, f"{before} {usual} {rest}"
        yield _REPLACED + 1.2 * loss + rank / 100, f"{before} {usual} {after}"
    yield _DROPPED + loss, f"{before} {after}"


def _respellings(
    lexicon: Lexicon, text: str, at: int, kinds: frozenset[str] | None, lang: str
) -> list[tuple[float, str]]:
    words, found = words_of(text), []
    senses = [sense for sense in lexicon if sense.lang in (lang, "") or sense.kind in ("RACER", "TRACK")]
    senses = [sense for sense in senses if kinds is None or sense.kind in kinds]
    for last in range(at + (kinds is None), min(at + _LONGEST_SLIP, len(words))):
        if not all(word.text[0].isalpha() for word in words[at : last + 1]):
            break
        matcher = SequenceMatcher(b=name_key(text[words[at].start : words[last].end]))
        for sense in senses:
            matcher.set_seq1(name_key(sense.wording))
            if matcher.quick_ratio() >= _LEAST_LIKENESS and (likeness := matcher.ratio()) >= _LEAST_LIKENESS:
                swallowed = max(last + 1 - at - len(words_of(sense.wording)), 0)
                cost = 1.05 - likeness + 0.02 * (sense.lang != lang) + _REPLACED * swallowed * (likeness < 0.9)
                found.append((cost, f"{text[: words[at].start]}{sense.wording}{text[words[last].end :]}"))
    return sorted(found)[:3]
