"""Finds whole lines to offer in place of faulty ones. A line is offered only once the rules have loaded with it.

Lines come from a mistake's own respelling, and from tables of habits that keep a line's meaning. Nothing is offered for
being merely near, since the nearest wording is often the opposite one.
"""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from oracle.language import outline
from oracle.language.errors import BadInput, Mistake, Reload, each_of, respelt
from oracle.language.mistakes import names_given, words_in
from oracle.language.resources import RULES
from oracle.language.slips import first_slip
from oracle.language.text import read_rules
from oracle.language.typography import plain

# A file's path, and a line of it, counted from 0.
Line = tuple[str, int]

_MOST_LINES = 10
_MOST_TRIED = 60
_MOST_PASSES = 3
# In all, and for each line. Their mistakes together have to stay below the limit of one load.
_MOST_LOADED, _FEWEST_LOADED = 30, 5
_LONGEST_LINE = 200
# A shorter word that is one slip from a habit is too often a word in its own right.
_LONG_HABIT = 7
_MARKS = {
    "{effect}": r"(?:^|(?<=: )|(?<=may )|(?<=\n)|(?<=\n  ))",
    "$": r"(?=\n|\Z)",
    "{racer}": r"(I|me|(?:that|a|another) racer|my \w+|(?:the|all) \w+(?: \w+)*?)",
    "{head}": r"((?:when|before|after|at|instead|modify|if|else|otherwise|for each)\b[^:]*)",
}


def offers(error: BadInput) -> dict[Line, str]:
    """For the first few faulty lines. An offer may run over several lines, and has no indent of its own."""
    mistakes = [each for each in each_of(error) if isinstance(each, Mistake)]
    if not mistakes or (reload := mistakes[0].reload) is None:
        return {}
    faulty: dict[Line, list[Mistake]] = defaultdict(list)
    for each in mistakes:
        faulty[each.place.path, each.place.line - 1].append(each)
    try:
        files = {path: list(map(plain, read_rules(Path(path)))) for path, _ in faulty}
        first, declared = list(faulty)[:_MOST_LINES], _declared_by_the_writer(mistakes[0].files)
        most = max(_MOST_LOADED // len(first), _FEWEST_LOADED)
        tried = {line: _candidates(files[line[0]], line[1], faulty[line], declared, most) for line in first}
    except (BadInput, IndexError):
        # The file has changed since.
        return {}
    best = _sifted(files, {line: texts for line, texts in tried.items() if texts}, reload)
    return _confirmed(files, best, set(faulty) - set(best), reload)


# ---- What to try ----


@cache
def _habits() -> list[tuple[re.Pattern[str], str]]:
    found = []
    for file in (Path(__file__).with_name("habits.toml"), *sorted(RULES.glob("*/habits.toml"))):
        for habit, usual in tomllib.loads(file.read_text(encoding="utf-8"))["habits"].items():
            pattern = re.sub(r"\{[a-z]+\}|\$", lambda mark: _MARKS[mark[0]], habit)
            found.append((re.compile(pattern, re.IGNORECASE), usual))
    return found


@cache
def _habit_words() -> frozenset[str]:
    """With those of the everyday wordings, which a message knows only if the line uses one."""
    patterns = [habit.pattern.replace("\\b", " ") for habit, _ in _habits()]
    patterns += (outline.code(line) for file in RULES.glob("everyday/*.rules") for line in read_rules(file))
    return frozenset(word for pattern in patterns for word in re.findall("[a-z]+", pattern))


def _rewordings(text: str) -> list[str]:
    """Those with the fewest changes first."""
    found = [text]
    for each in found:
        for habit, usual in _habits():
            if len(found) < _MOST_TRIED and (other := habit.sub(usual, each)) not in found:
                found.append(other)
    return found


def _wholly_reworded(text: str, own: set[str]) -> str:
    for _ in range(_MOST_PASSES):
        for habit, usual in _habits():
            text = other if own <= words_in(other := habit.sub(usual, text)) else text
    return text


def _respelt(written: str, mistakes: Sequence[Mistake]) -> str:
    for each in sorted(mistakes, key=lambda each: -each.place.column):
        start, end = each.place.column - 1, each.place.column - 1 + each.place.width
        is_long = end - start >= _LONG_HABIT and written[start:end].lower() not in _habit_words()
        if meant := each.meant or (is_long and respelt(written[start:end], _habit_words())):
            written = written[:start] + meant + written[end:]
    return written


def _as_code(line: str) -> str:
    """Without its indent, its remark, or the capital that begins a sentence."""
    return re.sub(r"^[A-Z](?=[a-z])", lambda capital: capital[0].lower(), outline.code(line).strip())


def _candidates(lines: list[str], at: int, mistakes: Sequence[Mistake], declared: set[str], most: int) -> list[str]:
    """A few with the fewest changes, and last the one with every change."""
    written = lines[at]
    if '"' in written or len(written) > _LONGEST_LINE or not outline.indent(written):
        return []
    plainly, mended = (_as_code(each) for each in (written, _respelt(written, mistakes)))
    # A habit comes before a respelling: it knows what the word means.
    found = dict.fromkeys((*_rewordings(plainly)[1:], *(_rewordings(mended) if mended != plainly else ())))
    # A habit must not touch a word that the writer has given a meaning.
    named = {name for line in _item(lines, at) if line is not written for name in names_given(line)}
    own = words_in(plainly) & (declared | named)
    culprits = words_in(" ".join(written[each.place.column - 1 :][: each.place.width] for each in mistakes))
    kept = sorted((text for text in found if own <= words_in(text)), key=lambda text: len(culprits & words_in(text)))
    fewest = list(islice((text for text in kept if _parses(lines, at, text)), most - 1))
    whole = _wholly_reworded(mended, own & words_in(mended))
    return fewest + [whole] * (whole not in (plainly, *fewest) and _parses(lines, at, whole))


def _declared_by_the_writer(paths: Iterable[str]) -> set[str]:
    """The words that the rules of a game of one's own declare."""
    names, item = set[str](), ""
    for line in (line for path in map(Path, paths) if not path.is_relative_to(RULES) for line in read_rules(path)):
        item = outline.first_word(line) if outline.opens_item(line) else item
        if item != "card" and outline.first_word(line) in outline.DECLARATIONS:
            names |= names_given(line)
    return names


def _indented(text: str, like: str) -> list[str]:
    return [" " * outline.indent(like) + line for line in text.split("\n")]


def _item(lines: list[str], at: int) -> list[str]:
    start = next((line for line in range(at, -1, -1) if outline.opens_item(lines[line])), 0)
    return [lines[line] for line in outline.run_from(lines, start + 1, 1)]


def _member(lines: list[str], at: int) -> range:
    """The clause or declaration that this line is part of."""
    start = at
    for line in range(at - 1, -1, -1):
        if outline.code(lines[line]) and outline.indent(lines[line]) < outline.indent(lines[start]):
            if not outline.indent(lines[line]):
                break
            start = line
    return range(start, max([at, *outline.run_from(lines, start + 1, outline.indent(lines[start]) + 1)]) + 1)


def _with(lines: list[str], member: range, at: int, text: str) -> list[str]:
    return [*lines[member.start : at], *_indented(text, lines[at]), *lines[at + 1 : member.stop]]


def _parses(lines: list[str], at: int, text: str) -> bool:
    member = _member(lines, at)
    slip = first_slip(["card Any", *_with(lines, member, at, text)])
    return slip is None or not 0 <= slip.line - 1 - (at - member.start) <= text.count("\n")


# ---- Loading them ----


def _refused(files: Mapping[str, list[str]], reload: Reload) -> set[Line] | None:
    """The lines with a mistake. None if what is wrong has no line."""
    try:
        reload(files)
    except BadInput as error:
        errors = each_of(error)
        lines = {(each.place.path, each.place.line - 1) for each in errors if isinstance(each, Mistake)}
        return lines if all(isinstance(each, Mistake) for each in errors) else None
    return set()


def _sifted(files: Mapping[str, list[str]], tried: Mapping[Line, list[str]], reload: Reload) -> dict[Line, str]:
    """Each line's first candidate that shows no mistake. One load tries them all, each in a copy of its clause."""
    best = {line: texts[0] for line, texts in tried.items()}
    copies: dict[Line, list[tuple[int, str]]] = defaultdict(list)
    for (path, at), texts in tried.items():
        member = _member(files[path], at)
        if len(texts) > 1 and outline.first_word(files[path][member.start]) not in outline.DECLARATIONS:
            copies[path, member.start] += [(at, text) for text in texts]
            del best[path, at]
    if not copies:
        return best
    stands: list[tuple[Line, str, set[Line]]] = []
    rewritten = {path: list[str]() for path in files}
    for path, as_written in files.items():
        # The other faulty lines of a clause stand as they probably will, so that their names are known.
        likely = {at: texts[-1] for (file, at), texts in tried.items() if file == path and "\n" not in texts[-1]}
        lines = [_indented(likely[at], line)[0] if at in likely else line for at, line in enumerate(as_written)]
        for start, written in enumerate(lines):
            for at, text in copies.get((path, start), ()):
                first = len(rewritten[path]) + at - start
                stands.append(((path, at), text, {(path, first + more) for more in range(text.count("\n") + 1)}))
                rewritten[path] += _with(lines, _member(lines, at), at, text)
            rewritten[path].append(written)
    refused = _refused(rewritten, reload)
    for line, text, stand in stands:
        if refused is not None and not stand & refused:
            best.setdefault(line, text)
    return best


def _confirmed(
    files: Mapping[str, list[str]], best: dict[Line, str], lost: set[Line], reload: Reload
) -> dict[Line, str]:
    """A mistake can hide another, so only a load with none counts. Clauses that stay faulty are left out of it."""
    for _ in range(3):
        members = [(path, _member(files[path], at)) for path, at in lost if outline.indent(files[path][at])]
        dropped = {(path, at) for path, member in members for at in member}
        # A card cannot be empty, so a label stands in.
        stand_ins = {(path, member.start): "basis lost" for path, member in members}
        if not (best := {line: text for line, text in best.items() if line not in dropped}):
            break
        rewritten, origins = {path: list[str]() for path in files}, dict[Line, Line]()
        for path, lines in files.items():
            for at, line in enumerate(lines):
                other = best.get((path, at)) or stand_ins.get((path, at))
                for text in _indented(other, line) if other else [line] * ((path, at) not in dropped):
                    origins[path, len(rewritten[path])] = path, at
                    rewritten[path].append(text)
        if (refused := _refused(rewritten, reload)) == set():
            return dict(sorted(best.items()))
        if refused is None or not refused <= origins.keys():
            break
        lost |= {origins[line] for line in refused}
    return {}
