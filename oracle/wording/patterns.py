"""Translates a run of words by patterns with holes, such as `{a} passes {b}`, whose holes are translated in turn."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

_WORD = re.compile(r"\{\w+\}|'s\b|\d+(?:,\d{3})*\b|\w+(?:-\w+)*|\S")
_HOLE = re.compile(r"\{\w+\}")
# Matching tries every way to cut a run up, so a longer one is left as it is.
_MOST_WORDS = 160


@dataclass(frozen=True)
class Known:
    """A stretch that needs no translating: a name, or something translated already."""

    text: str


Run = tuple[str | Known, ...]


def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower().replace("’", "'")))


def filled(wording: str, holes: Mapping[str, str]) -> str:
    return _HOLE.sub(lambda hole: holes.get(hole[0], hole[0]), wording)


class Patterns:
    def __init__(self, wordings: Mapping[str, str]) -> None:
        patterns = [(words(pattern), wording) for pattern, wording in wordings.items()]
        own = [({word for word in pattern if not _HOLE.match(word)}, pattern, wording) for pattern, wording in patterns]
        # The pattern with the most words of its own says most about the run, but a possessive binds tightest.
        worded = (each for each in own if each[0])
        self._patterns = sorted(worded, key=lambda each: (each[1][1:2] == ("'s",), -len(each[0])))

    def translate(self, run: Sequence[str | Known], given: Mapping[str, str]) -> str | None:
        """None unless every word is accounted for. `given` fills the holes that only the translation has."""

        @cache
        def translated(run: Run) -> str | None:
            if len(run) == 1 and isinstance(run[0], Known):
                return run[0].text
            if len(run) == 1 and isinstance(run[0], str) and run[0][0].isdigit():
                return run[0].replace(",", "\u202f")
            present = set(run)
            fits = (
                filled(wording, {**given, **holes})
                for own, pattern, wording in self._patterns
                if own <= present
                for holes in matches(pattern, run)
            )
            return next(fits, None)

        def matches(pattern: tuple[str, ...], run: Run) -> Iterator[dict[str, str]]:
            if not pattern or not run:
                yield from [] if pattern or run else [{}]
            elif not _HOLE.match(pattern[0]):
                yield from matches(pattern[1:], run[1:]) if run[0] == pattern[0] else ()
            else:
                for end in range(1, len(run) - len(pattern) + 2):
                    for holes in matches(pattern[1:], run[end:]):
                        if (text := translated(run[:end])) is not None:
                            yield holes | {pattern[0]: text}

        return translated(tuple(run)) if len(run) <= _MOST_WORDS else None
