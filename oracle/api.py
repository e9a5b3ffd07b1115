"""The Python interface. Each result is plain data, with the fields that the commands print as JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeVar

from oracle.ask.asking import Wishes, reply_to_cases, reply_to_words
from oracle.engine.cases import parse_case
from oracle.engine.interpreter import LimitReached as LimitReached
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput as BadInput
from oracle.language.resources import DEFAULT_GAME

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Step:
    step: int
    cause: int | None
    rule: str
    racer: str | None
    text: str
    place: str


@dataclass(frozen=True)
class Outcome:
    """One way in which a turn ends. `case` plays it again, with every die and choice."""

    at: dict[str, int | None]
    tripped: list[str]
    bronze: dict[str, int]
    next: str | None
    loop: bool
    finished: list[str]
    places: list[str]
    trace: list[Step]
    case: dict[str, Any]
    # None where it hangs on an open choice, or where no die was left open by a case.
    probability: Fraction | None


@dataclass(frozen=True)
class Property:
    name: str
    verdict: Literal["proved", "exhausted", "tested", "refuted", "undecided"]
    scope: str


@dataclass(frozen=True)
class Answer:
    text: str
    outcomes: list[Outcome]
    # Not for a position of which nothing is asked but what happens.
    verdict: Literal["yes", "no", "depends", "undecided", "see"] | None
    properties: list[Property]


@dataclass(frozen=True)
class Finding:
    id: str
    kind: str
    severity: Literal["error", "warning", "note"]
    cards: list[str]
    message: str
    witness: dict[str, Any] | None


@dataclass(frozen=True)
class Report:
    text: str
    findings: list[Finding]
    properties: list[Property]
    exit_code: int


@dataclass(frozen=True)
class CardResult:
    card: str
    races: int
    first: int
    second: int
    bronze: int


@dataclass(frozen=True)
class Simulation:
    text: str
    races: int
    turns: int
    unfinished: int
    cards: list[CardResult]


def _built(kind: type[_Result], data: Mapping[str, Any], **given: object) -> _Result:
    """From the keys of a command's JSON that are fields of `kind`."""
    return kind(**{each.name: data.get(each.name) for each in fields(kind)} | given)  # type: ignore[arg-type]


def _paths(paths: Paths) -> tuple[Path, ...]:
    return (Path(paths),) if isinstance(paths, str | PathLike) else tuple(map(Path, paths))


def _names(names: Sequence[str]) -> list[str]:
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]


class Game:
    """A game under one edition and one set of readings. `load` makes one."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset, program = ruleset, ruleset.program
        self.name: str = program.name
        self.edition: str = program.edition
        self.cards: list[str] = [card.name for card in program.cards]
        self.tracks: list[str] = [track.name for track in program.tracks]

    def __repr__(self) -> str:
        return repr(self._ruleset.program)

    def ask(
        self, question: str | Mapping[str, Any], *, odds: bool = False, why: str | None = None, lang: str | None = None
    ) -> Answer:
        """As `oracle ask`, for a question in words or one case."""
        self._ruleset.require_language(lang or "en")
        wishes = Wishes(lang, why, odds)
        if isinstance(question, str):
            reply = reply_to_words(self._ruleset, question, wishes)
        else:
            reply = reply_to_cases(self._ruleset, [parse_case(dict(question))], wishes)
        inquiry = reply.json if isinstance(reply.json, dict) else {}
        entries = inquiry["ways"] if inquiry else reply.json[0]["outcomes"] if odds else reply.json
        outcomes = [
            _built(
                Outcome,
                entry,
                trace=[_built(Step, step) for step in entry["trace"]],
                case=played.case.to_json(),
                probability=Fraction(entry["probability"]) if "probability" in entry else None,
            )
            for entry, played in zip(entries, reply.outcomes, strict=True)
        ]
        properties = [_built(Property, each) for each in inquiry.get("properties", ())]
        return Answer(reply.text, outcomes, inquiry.get("answer"), properties)

    def check(self, paths: Paths = (), *, cards: Sequence[str] | None = None, tracks: Sequence[str] = ()) -> Report:
        """As `oracle check`. It starts worker processes, so a script needs `if __name__ == "__main__":`."""
        from oracle.check.acceptance import Acceptances
        from oracle.check.checker import run_checks
        from oracle.check.report import report_json, report_text
        from oracle.check.subject import Subject

        new = _paths(paths)
        ruleset = replace(self._ruleset, extra=(*self._ruleset.extra, *new))
        subject = Subject.of(ruleset.program, new, None if cards is None else ",".join(_names(cards)), _names(tracks))
        acceptances, report = Acceptances(list(new)), run_checks(replace(subject, ruleset=ruleset))
        report.findings = list(map(acceptances.applied_to, report.findings))
        data = report_json(report)
        findings = [_built(Finding, each) for each in data["findings"]]
        properties = [_built(Property, each) for each in data["properties"]]
        return Report(report_text(report, "en"), findings, properties, report.exit_code)

    def simulate(
        self,
        races: int,
        *,
        seed: int = 0,
        cards: Sequence[str] | None = None,
        racers: int | None = None,
        tracks: Sequence[str] = (),
    ) -> Simulation:
        """As `oracle simulate`, but every card of the pool is dealt as often as any other."""
        from oracle.search.batches import simulate
        from oracle.search.plan import Plan
        from oracle.simulate.report import simulation_json, simulation_text

        program = self._ruleset.program
        pool = None if cards is None else tuple(map(program.card_named, _names(cards)))
        chosen = tuple(map(program.track_named, _names(tracks)))
        simulation = simulate(Plan.as_asked(program, races, seed=seed, racers=racers, cards=pool, tracks=chosen))
        data = simulation_json(simulation)
        results = [_built(CardResult, each) for each in data["cards"]]
        return _built(Simulation, data, text=simulation_text(simulation, "en"), cards=results)


def load(
    game: str | PathLike[str] = DEFAULT_GAME,
    *,
    edition: str | None = None,
    readings: Mapping[str, str] | None = None,
    extra: Paths = (),
) -> Game:
    """A built-in game by name, or a folder of one's own. `extra` is `.rules` files or folders, as for `--with`."""
    return Game(
        Ruleset(game if isinstance(game, str) else str(Path(game)), edition, dict(readings or {}), _paths(extra))
    )
