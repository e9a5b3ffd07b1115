"""`oracle check --repair` and `--apply`."""

from __future__ import annotations

from oracle import __version__
from oracle.check.findings import Report
from oracle.check.report import report_json
from oracle.check.subject import Subject
from oracle.cli.terminal import progress, show, show_json
from oracle.editing.card_source import CardSource
from oracle.language.errors import BadInput
from oracle.language.verbatim import Verbatim
from oracle.repair import remembering
from oracle.repair.repairs import Repairs, as_read, find_repairs, needs_repair
from oracle.repair.report import repair_text, repairs_json, repairs_text


class Mending:
    def __init__(self, subject: Subject, picked: int | None, lang: str) -> None:
        """The files are read before the check, so that a save in the meantime is noticed."""
        self._subject, self._picked, self._lang = subject, picked, lang
        self._sources = [CardSource(card) for card in subject.cards if card in subject.new]
        if picked is not None and len({each.file.path for each in self._sources}) == 1:
            as_read(self._sources[0].file).checked()

    def run(self, report: Report, as_json: bool) -> int:
        """Gives the exit code: of the check, or once a repair is applied, of the repaired file's."""
        repairs, picked = self._repairs(report), self._picked
        if picked is not None:
            if picked > len(repairs.offered):
                found = f"the last is number {len(repairs.offered)}" if repairs.offered else "none was found"
                raise BadInput(f"there is no repair {picked}, so nothing was written; {found}")
            repairs.offered[picked - 1].apply()
        if as_json:
            data = report_json(report, self._lang)
            for finding, entry in zip(report.findings, data["findings"], strict=True):
                entry["repairs"] = repairs_json(repairs, finding) if needs_repair(finding) else []
            show_json(data | ({"applied": picked} if picked else {}))
        elif picked:
            show(f"{repair_text(repairs, picked, report)}\n\nWritten to {repairs.offered[picked - 1].file.path}.")
        else:
            show(f"\n{repairs_text(repairs, report)}")
        return repairs.offered[picked - 1].exit_code if picked else report.exit_code

    def _repairs(self, report: Report) -> Repairs:
        self._refuse_changes()
        key = remembering.key_of(self._subject, report, self._lang, __version__)
        if repairs := self._picked and remembering.recall(key):
            return repairs
        with progress() as report_progress:
            repairs = find_repairs(self._subject, report, self._sources, report_progress, self._lang)
        self._refuse_changes()
        remembering.remember(key, repairs)
        return repairs

    def _refuse_changes(self) -> None:
        for file in {each.file for each in self._sources}:
            if Verbatim.read(file.path) != file:
                raise BadInput(f"{file.path}: {as_read(file).refusal}")
