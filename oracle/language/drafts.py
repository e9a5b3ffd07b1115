"""Gets past a file's syntax errors, so that the mistakes after them are found in the same run.

Each faulty line is patched, or else stood in for by one that parses. Nothing that is patched is ever played.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from oracle.language import outline
from oracle.language.errors import MAX_MISTAKES, Place, nearest
from oracle.language.slips import Slip, first_slip

# How many letters may be parsed again, in all, in the search for patches.
_PATIENCE = 1_000_000
_HEADINGS = {"rule": 'rule "lost"', "twist": "twist lost", "track": "track lost"}


@dataclass
class _Patch:
    lines: dict[int, str]
    is_stand_in: bool = False
    # The column from which the rest of each line has moved.
    column: int = 0


@dataclass
class Draft:
    written: list[str]
    lines: list[str] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)
    # Whether so much is lost that the meaning of the rest cannot be judged.
    is_obscure: bool = False
    _patches: dict[int, list[tuple[int, int] | None]] = field(default_factory=dict)
    _patience: int = _PATIENCE

    def __post_init__(self) -> None:
        self.lines = list(self.written)

    def mend(self) -> None:
        starts = [at for at, line in enumerate(self.lines) if at == 0 or outline.opens_item(line)]
        for start, end in pairwise([*starts, len(self.lines)]):
            slip = first_slip(self.lines[start:end])
            while slip:
                found, slip = slip, None
                best = self._best_patch(self.lines[start:end], found)
                message = found.message if best else f"{found.message} (the rest of this block is not checked yet)"
                self._note(replace(found, line=start + found.line, message=message), start)
                if best:
                    patch, slip = best
                else:
                    patch, self.is_obscure = _Patch(dict.fromkeys(range(end - start), ""), True), True
                for at, text in patch.lines.items():
                    move = None if patch.is_stand_in else (patch.column, len(text) - len(self.lines[start + at]))
                    self._patches.setdefault(start + at, []).append(move)
                    self.lines[start + at] = text
                if len(self.slips) > MAX_MISTAKES:
                    self.lines, self.is_obscure = [""] * len(self.lines), True
                    return

    def as_written(self, place: Place) -> Place | None:
        """None on a line that only stands in for the user's."""
        for move in reversed(self._patches.get(place.line - 1, [])):
            if move is None:
                return None
            if place.column - 1 >= move[0] + move[1]:
                place = replace(place, column=place.column - move[1])
        return place

    def _note(self, slip: Slip, start: int) -> None:
        if place := self.as_written(Place("", slip.line + 1, slip.column + 1)):
            self.slips.append(replace(slip, column=place.column - 1))
        line = self.lines[slip.line].lower().split()
        is_selector = line[:1] == ["for"] and bool(nearest("".join(line[1:2]), ("edition", "reading", "this")))
        self.is_obscure |= is_selector or outline.first_word(self.lines[start]) in (
            "import",
            "game",
            "edition",
            "reading",
        )

    def _best_patch(self, lines: list[str], slip: Slip) -> tuple[_Patch, Slip | None] | None:
        """The one that gets furthest, and what it meets there."""
        best, reached = None, (slip.line, len(lines[slip.line]) + 99)
        for patch in _patches(lines, slip):
            if self._patience < 0:
                break
            following = first_slip([patch.lines.get(at, line) for at, line in enumerate(lines)])
            self._patience -= sum(map(len, lines[: following.line + 1] if following else lines)) + len(lines)
            if following is None:
                return patch, None
            if (following.line, following.column) > reached:
                best, reached = (patch, following), (following.line, following.column)
        return best


def _patches(lines: list[str], slip: Slip) -> Iterator[_Patch]:
    line, depth = lines[slip.line], outline.indent(lines[slip.line])
    if slip.meant is not None:
        yield _Patch(
            {slip.line: line[: slip.column] + slip.meant + line[slip.column + slip.width :]}, False, slip.column
        )
    if slip.fault == "indent":
        yield from _realigned(lines, slip.line)
    if slip.fault == "no block":
        closers = outline.ITEMS if not depth else (*outline.MEMBERS, "else", "otherwise")
        run = outline.run_from(lines, slip.line + 1, depth)
        level = (at for at in run if outline.indent(lines[at]) == depth)
        end = next((at for at in level if nearest(outline.first_word(lines[at]), closers, 0.75)), len(lines))
        yield _moved(lines, [at for at in run if at < end], 1)
    span, _ = outline.statement_around(lines, slip.line)
    line, depth = lines[span[0]], outline.indent(lines[span[0]])
    word, block = outline.first_word(line), outline.run_from(lines, span[-1] + 1, depth + 1)
    if not depth:
        stand_ins = [_HEADINGS.get(word, "card lost"), ""]
    elif block:
        stand_ins = ['promise "lost"'] * (word == "promise") + ["when lost:", "if lost:", "event lost"]
    else:
        stand_ins = [f"{word} lost: do nothing", f"{word} lost", "do nothing", "basis lost", ""]
    for stand_in in stand_ins:
        yield _Patch(dict.fromkeys(span, "") | {span[0]: " " * depth + stand_in}, True)
    yield _Patch(
        dict.fromkeys([*span, *block, *outline.run_from(lines, slip.line, depth) * (slip.fault == "indent")], ""), True
    )


def _realigned(lines: list[str], at: int) -> Iterator[_Patch]:
    depth, levels = outline.indent(lines[at]), list[int]()
    for line in filter(outline.code, reversed(lines[:at])):
        if not levels or outline.indent(line) < levels[-1]:
            levels.append(outline.indent(line))
    run = outline.run_from(lines, at, depth)
    for level in levels or [0]:
        yield _moved(lines, [line for line in run if outline.indent(lines[line]) == depth], level - depth)
        yield _moved(lines, run, level - depth)


def _moved(lines: list[str], which: list[int], by: int) -> _Patch:
    return _Patch({at: " " * (outline.indent(lines[at]) + by) + lines[at].lstrip(" ") for at in which})
