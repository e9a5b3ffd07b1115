"""Takes a saved game up under the rules as they are now, and finds what has changed since it was played."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

from oracle.engine.cases import Json
from oracle.engine.evaluation import value_in
from oracle.engine.json_files import fits
from oracle.engine.race import Race
from oracle.engine.rulesets import Ruleset
from oracle.engine.series import Phase, chairs
from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.play import format_1
from oracle.play.journal import PAUSED_AFTER, Checkpoint, Journal, upcoming
from oracle.play.moves import corrected_turns
from oracle.play.results import RaceResult
from oracle.play.saved import FORMAT_KEY, PHASES, StateShape, damaged
from oracle.play.setup import Player, Setup
from oracle.play.sources import Source
from oracle.play.states import StateReader


@dataclass(frozen=True)
class Resumed:
    source: Source
    ruleset: Ruleset
    setup: Setup
    journal: Journal
    # How many past turns would go otherwise now.
    corrected: int
    # The readings, variables and cards that the rules no longer have.
    lost: list[str]


def resumed(data: dict[str, Json], file: Path, game: str | None = None, extra: Sequence[Path] = ()) -> Resumed:
    """`data` is as `GameFile.read` gives it. `game` and `extra` say where its rules are now."""
    is_first_format = data[FORMAT_KEY] == 1
    ways = {} if is_first_format else data["from here"]
    source = Source(data["game"], tuple(data["with"])).found(file, ways, game, extra)
    ruleset = Ruleset(source.game, data["edition"] or None, {}, tuple(map(Path, source.extra)))
    offered = ruleset.program.reading_options
    readings = {name: value for name, value in data["readings"].items() if value in offered.get(name, ())}
    lost = {f"{name}={value}" for name, value in data["readings"].items() if name not in readings}
    if any(ruleset.program.readings[name] != value for name, value in readings.items()):
        ruleset = replace(ruleset, readings=readings)
    if is_first_format:
        setups = (_setup(data, program) for program in _with_any_entries(ruleset, readings, len(data["players"])))
        setup, journal, corrected = format_1.migrated(setups, data["moves"])
    else:
        setup, reader = _setup(data, ruleset.program), StateReader(ruleset.program)
        journal = _journal(data, setup, reader)
        corrected, lost = corrected_turns(setup.table, journal.history), lost | reader.lost
    return Resumed(source, ruleset, setup, journal, corrected, sorted(lost))


def _setup(data: dict[str, Json], program: Program) -> Setup:
    players = [Player(player["name"], player["bot"]) for player in data["players"]]
    return Setup.of(program, players, data["seed"], data["draft"], list(map(program.track_named, data["tracks"])))


def _with_any_entries(ruleset: Ruleset, readings: dict[str, str], players: int) -> Iterator[Program]:
    """A reading that was added since may say how many racers a player runs. The most were the rule then."""
    programs = [ruleset.program]
    for name, values in ruleset.program.reading_options.items():
        for value in values if name not in readings else ():
            if value != ruleset.program.readings[name]:
                programs.append(replace(ruleset, readings=readings | {name: value}).program)

    def entries(program: Program) -> int:
        return value_in(
            Race.new(program, program.tracks[0], ()), program.terms["entries for (number) players"], players
        )

    by_entries = {entries(program): program for program in reversed(programs)}
    return (by_entries[count] for count in sorted(by_entries, reverse=True))


def _journal(data: dict[str, Json], setup: Setup, reader: StateReader) -> Journal:
    state, history = data["state"], list[Checkpoint]()
    for entry in reversed(data["history"]):
        if not fits(state, StateShape):
            raise damaged("history" if history else "state")
        phase, result = PHASES[entry["phase"]], None
        if phase is Phase.SETTLE:
            told = {each.name: entry["result"][each.name] for each in fields(RaceResult)}
            told |= {name: tuple(told[name]) for name in ("places", "points", "scores")}
            result = RaceResult(**told)
        moves, picks = tuple(entry["moves"]), tuple(entry["picks"])
        history.append(Checkpoint(phase, reader.race(state), moves, picks, entry["draws"], result))
        state = {key: value for key, value in (state | entry["was"]).items() if value is not None}
    history.reverse()
    _refuse_disorder(setup, history)
    if upcoming(setup.table, history)[0] is not None:
        piles = data["state"].get("series: pile of")
        held = [card for card, pile in piles.items() if pile == "in a team"] if isinstance(piles, dict) else []
        if missing := reader.lost.intersection([*data["state"].get("cards", ()), *held] if history else ()):
            raise BadInput(f"it needs the card {min(missing)}, which the rules no longer have; give its file to --with")
    return Journal(history, data["moves"], data["paused"] and bool(history) and history[-1].phase in PAUSED_AFTER)


def _refuse_disorder(setup: Setup, history: list[Checkpoint]) -> None:
    for at, checkpoint in enumerate(history):
        due, race = upcoming(setup.table, history[max(at - 1, 0) : at])
        is_due = checkpoint.phase is due or (checkpoint.phase, due) == (Phase.CALL_OFF, Phase.TURN)
        if not is_due or len(checkpoint.race.cards) != len(race.cards) or len(chairs(race)) != len(setup.players):
            raise damaged("history")
