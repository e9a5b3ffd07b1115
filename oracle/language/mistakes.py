"""Gathers the mistakes of one run, and leaves out those that only follow from an earlier one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from oracle.language import outline
from oracle.language.drafts import Draft
from oracle.language.errors import MAX_MISTAKES, Mistake, Place, refuse_all
from oracle.language.text import fold

# Where a line gives names: those of a statement, then those of a declaration.
_LOCAL = re.compile(r"\b(?:let|each|chooses?|draw|roll|out|with|called) (.*?)(?:\b(?:be|being|in|from|as)\b|[:,=]|$)")
_DECLARED = re.compile(r" *(?:kind (.*)|\w+ ((?:\([^()]*\)|[^:])*))")
_COMMON = frozenset(("the", "a", "an", "my", "me", "s", "is", "of", "to", "on", "by", "has", "racer", "number"))


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+|[+-]", fold(text)))


def names_given(line: str) -> set[str]:
    """The words to which this line gives a meaning."""
    line = outline.code(line).lower()
    names = _LOCAL.findall(line)
    if outline.first_word(line) in outline.DECLARATIONS and (declared := _DECLARED.match(line)):
        names.append(declared[1] or declared[2] or "")
    return words_in(" ".join(names)) - _COMMON


@dataclass
class Mistakes:
    drafts: dict[str, Draft] = field(default_factory=dict)
    # Whether a part of the rules is missing, so that the meaning of the rest cannot be judged.
    is_obscure: bool = False
    _found: dict[tuple[Place, str], Mistake] = field(default_factory=dict)
    # Words that a faulty line would have given a meaning: for the whole game, or for some lines of one file.
    _lost: list[tuple[set[str], tuple[str, range] | None]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self._found)

    def enter(self, path: str, draft: Draft) -> None:
        self.drafts[path] = draft
        self.is_obscure |= draft.is_obscure
        for slip in draft.slips:
            place = Place(path, slip.line + 1, slip.column + 1, max(slip.width, 1))
            self._keep(Mistake(place, slip.message, slip.meant if slip.width else None))

    @contextmanager
    def noting(self) -> Iterator[None]:
        """A mistake ends the `with` block, and no more."""
        try:
            yield
        except Mistake as mistake:
            self.note(mistake)

    def note(self, mistake: Mistake) -> None:
        draft = self.drafts[mistake.place.path]
        if mistake in self._found.values() or (place := draft.as_written(mistake.place)) is None:
            return
        culprit = words_in(draft.written[place.line - 1][place.column - 1 :][: place.width])
        for words, reach in self._lost:
            if words & culprit and (reach is None or (reach[0] == place.path and place.line - 1 in reach[1])):
                return self._lose_names(place)
        self._keep(Mistake(place, *mistake.args[1:]))

    def lose(self, place: Place, names: Iterable[str]) -> None:
        """These names would have had a meaning in the block that opens at this place."""
        lines, at = self.drafts[place.path].lines, place.line - 1
        last = max([at, *outline.run_from(lines, at + 1, outline.indent(lines[at]) + 1)])
        self._lost.append((words_in(" ".join(names)) - _COMMON, (place.path, range(at, last + 1))))

    def refuse(self) -> None:
        """By file and by line."""
        files = tuple(self.drafts)
        for mistake in self._found.values():
            mistake.files = files
        refuse_all(
            sorted(self._found.values(), key=lambda m: (files.index(m.place.path), m.place.line, m.place.column))
        )

    def _keep(self, mistake: Mistake) -> None:
        if self._found.setdefault((mistake.place, mistake.message), mistake) is mistake:
            self._lose_names(mistake.place)
        if len(self._found) > MAX_MISTAKES:
            self.refuse()

    def _lose_names(self, place: Place) -> None:
        lines, at = self.drafts[place.path].written, place.line - 1
        is_declaration = outline.first_word(lines[at]) in outline.DECLARATIONS
        if words := names_given(lines[at]):
            start = next((each for each in range(at, -1, -1) if outline.opens_item(lines[each])), 0)
            end = next((each for each in range(at + 1, len(lines)) if outline.opens_item(lines[each])), len(lines))
            is_shared = is_declaration and outline.first_word(lines[start]) == "rule"
            self._lost.append((words, None if is_shared else (place.path, range(start if is_declaration else at, end))))
