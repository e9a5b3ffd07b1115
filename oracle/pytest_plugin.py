"""Lets pytest collect files of cases: one test for each case and edition.

Every pytest run beside this package loads this module, so the engine is imported only once a file matches.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from oracle.engine.cases import Case
    from oracle.language.program import Program

_PROGRAMS = pytest.StashKey[dict[tuple[object, ...], "Program"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("oracle_cases", "Patterns of the files of cases to collect.", "args", default=["*.cases.json"])
    parser.addini("oracle_game", "A built-in game, or a game's folder.")
    parser.addini("oracle_edition", "The edition for cases that list none.")
    parser.addini("oracle_readings", "Readings to switch, each as NAME=VALUE.", "args")
    parser.addini("oracle_with", "More .rules files or folders to load.", "paths")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> CaseFile | None:
    if any(file_path.match(pattern) for pattern in parent.config.getini("oracle_cases")):
        return CaseFile.from_parent(parent, path=file_path)
    return None


def _program(config: pytest.Config, edition: str | None = None, needed: tuple[tuple[str, str], ...] = ()) -> Program:
    from oracle.language.loader import load
    from oracle.language.resources import DEFAULT_GAME

    programs = config.stash.setdefault(_PROGRAMS, {})
    if (edition, needed) not in programs:
        game = config.getini("oracle_game") or DEFAULT_GAME
        folder = (config.inipath.parent if config.inipath else config.rootpath) / game
        readings = dict(reading.partition("=")[::2] for reading in config.getini("oracle_readings")) | dict(needed)
        wanted = edition or config.getini("oracle_edition") or None
        program = load(str(folder) if folder.is_dir() else game, wanted, readings, config.getini("oracle_with"))
        programs[edition, needed] = programs[program.edition, needed] = program
    return programs[edition, needed]


class CaseFile(pytest.File):
    def collect(self) -> Iterator[CaseItem]:
        from oracle.engine.cases import read_cases
        from oracle.engine.outcome import editions_to_test
        from oracle.language.errors import BadInput
        from oracle.wording.mistakes import mistake_text

        try:
            for case in read_cases(self.path):
                for edition in editions_to_test(case, _program(self.config)):
                    name = f"{case.id}[{edition}]" if edition else case.id
                    yield CaseItem.from_parent(
                        self, name=name, case=case, program=_program(self.config, edition, case.readings)
                    )
        except BadInput as error:
            raise self.CollectError(mistake_text(error)) from None


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, program: Program, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._case, self._program = case, program

    def runtest(self) -> None:
        if problem := self._problem():
            pytest.fail(problem, pytrace=False)

    def _problem(self) -> str:
        from oracle.engine.interpreter import LimitReached
        from oracle.engine.outcome import play
        from oracle.language.errors import BadInput
        from oracle.wording.answers import failure_text

        try:
            outcome = play(self._program, self._case)
            return failure_text(outcome, "en") if outcome.differences() else ""
        except (BadInput, LimitReached) as error:
            return str(error)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
