"""The way into this layer: from a game's name and extra files to a program."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from oracle.language import cache
from oracle.language.errors import BadInput, Mistake, each_of
from oracle.language.locations import game_file
from oracle.language.program import Program
from oracle.language.resources import DEFAULT_GAME, RULES, SERIES
from oracle.language.text import name_key

if TYPE_CHECKING:
    from oracle.language.files import Files


def load(
    game: str = DEFAULT_GAME,
    edition: str | None = None,
    readings: Mapping[str, str] | None = None,
    extra: Sequence[Path] = (),
    revised: Sequence[Path] = (),
    seen: dict[tuple[str, ...], bytes] | None = None,
    without: Sequence[str] = (),
) -> Program:
    """The cards, rules and tracks of `revised` files take the place of those with the same names.

    `without` names twists that are not dealt.
    """
    main, readings = game_file(game), readings or {}
    paths = [(str(path), os.path.realpath(path)) for path in (main, *extra, *revised)]
    key = repr(("program", paths, len(revised), edition, sorted(readings.items()), sorted(without)))
    if program := cache.recall(key, seen):
        return program

    began = time.time()
    read = partial(_read, main, edition, dict(readings), tuple(extra), tuple(revised), tuple(without))
    try:
        files, program = read({})
    except BadInput as error:
        for each in each_of(error):
            if isinstance(each, Mistake):
                each.reload = read
        raise
    fingerprint = cache.fingerprint(files.consulted)
    # A file that was saved while it was being read must not be remembered in its older form.
    if not any(_changed_since(path, began) for path in (*files.sources, *files.consulted)):
        cache.remember(key, files.consulted, fingerprint, program)
    return program


def _read(
    main: Path,
    edition: str | None,
    readings: Mapping[str, str],
    extra: Sequence[Path],
    revised: Sequence[Path],
    without: Sequence[str],
    rewritten: Mapping[str, list[str]],
) -> tuple[Files, Program]:
    # Lark is slow to import, and is not needed when the cache answers.
    from oracle.language.assembly import assemble
    from oracle.language.files import Files
    from oracle.language.parser import keep_trees

    files = Files(rewritten=rewritten, left_out=frozenset(map(name_key, without)))
    try:
        for path in (SERIES, main, *extra):
            files.add(path)
        for path in revised:
            files.revise(path)
        if files.mistakes.is_obscure:
            files.mistakes.refuse()
        program = assemble(files, main, edition, readings)
    except Mistake as mistake:
        files.mistakes.note(mistake)
        files.mistakes.refuse()
        raise
    except (BadInput, RecursionError) as error:
        # It may well follow from the mistakes that came before it.
        files.mistakes.refuse()
        if isinstance(error, RecursionError):
            raise BadInput("these rules nest definitions or actions too deeply to be read") from None
        raise
    files.mistakes.refuse()
    sources = (*files.sources.values(), *files.lent)
    keep_trees("\n".join(each.lines) for each in sources if each.path.is_relative_to(RULES) and not rewritten)
    return files, program


def _changed_since(path: Path, moment: float) -> bool:
    try:
        return moment - 0.02 <= path.stat().st_mtime <= time.time()
    except OSError:
        return False
