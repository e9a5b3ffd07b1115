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


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+|[+-]", fold(text)))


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
            self._keep(Place(path, slip.line + 1, slip.column + 1, max(slip.width, 1)), slip.message)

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
        culprit = _words(draft.written[place.line - 1][place.column - 1 :][: place.width])
        for words, reach in self._lost:
            if words & culprit and (reach is None or (reach[0] == place.path and place.line - 1 in reach[1])):
                return self._lose_names(place)
        self._keep(place, mistake.message)

    def lose(self, place: Place, names: Iterable[str]) -> None:
        """These names would have had a meaning in the block that opens at this place."""
        lines, at = self.drafts[place.path].lines, place.line - 1
        last = max([at, *outline.run_from(lines, at + 1, outline.indent(lines[at]) + 1)])
        self._lost.append((_words(" ".join(names)) - _COMMON, (place.path, range(at, last + 1))))

    def refuse(self) -> None:
        """By file and by line."""
        files = list(self.drafts)
        refuse_all(
            sorted(self._found.values(), key=lambda m: (files.index(m.place.path), m.place.line, m.place.column))
        )

    def _keep(self, place: Place, message: str) -> None:
        if (place, message) not in self._found:
            self._found[place, message] = Mistake(place, message)
            self._lose_names(place)
        if len(self._found) > MAX_MISTAKES:
            self.refuse()

    def _lose_names(self, place: Place) -> None:
        lines, at = self.drafts[place.path].written, place.line - 1
        line = outline.code(lines[at]).lower()
        names, is_declaration = _LOCAL.findall(line), outline.first_word(line) in outline.DECLARATIONS
        if is_declaration and (declared := _DECLARED.match(line)):
            names.append(declared[1] or declared[2] or "")
        if words := _words(" ".join(names)) - _COMMON:
            start = next((each for each in range(at, -1, -1) if outline.opens_item(lines[each])), 0)
            end = next((each for each in range(at + 1, len(lines)) if outline.opens_item(lines[each])), len(lines))
            is_shared = is_declaration and outline.first_word(lines[start]) == "rule"
            self._lost.append((words, None if is_shared else (place.path, range(start if is_declaration else at, end))))
