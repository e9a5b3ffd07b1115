"""Brings a game of format 1 up to date. It has every die and answer, and each turn's spaces and scores, but no state.

The state comes from playing it again. Where the rules now give something else, the recorded spaces and scores stand,
and the rest is as near as the recorded dice and answers come.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from oracle.engine import series
from oracle.engine.cases import Json
from oracle.engine.interpreter import LimitReached
from oracle.engine.json_files import fits
from oracle.engine.race import Race
from oracle.engine.series import Phase
from oracle.engine.turns import Turn, running, spaces
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.play.bots import Bots
from oracle.play.journal import Checkpoint, Journal, upcoming
from oracle.play.moves import Again
from oracle.play.results import race_result
from oracle.play.saved import PositionShape, damaged
from oracle.play.setup import Setup

# What the shared rules did with a racer who crossed the line.
_AWARD = "award (racer) best open place"


@dataclass(frozen=True)
class _Record:
    """A turn, or all from the end of one race to the start of the next."""

    moves: list[Json]
    at: tuple[int, ...]
    scores: tuple[int, ...]


@dataclass(frozen=True)
class _Attempt:
    before: Race
    after: Race
    again: Again
    draws: int
    # How many racers it leaves elsewhere than the record has them.
    misplaced: int

    @property
    def is_exact(self) -> bool:
        return self.again.is_exact and not self.misplaced


def migrated(setups: Iterable[Setup], moves: Sequence[Json]) -> tuple[Setup, Journal, int]:
    """With the first of the setups that it fits. The number is of the turns that would go otherwise now."""
    records, tail = list[_Record](), list[Json]()
    for move in moves:
        if not isinstance(move, dict):
            tail.append(move)
        elif fits(move, PositionShape):
            records.append(_Record(tail, tuple(move["at"]), tuple(move["scores"])))
            tail = []
        else:
            raise damaged("moves")
    refusals = []
    for setup in setups:
        try:
            migration = _Migration(setup)
            return setup, migration.journal(records, tail), migration.corrected
        except BadInput as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _misfit(moves: Sequence[Json]) -> BadInput:
    move = f"the move {json.dumps(moves[0], ensure_ascii=False)[:60]}" if moves else "the number of its moves"
    return BadInput(f"{move} does not fit the rules; the cards, the teams or the file changed since it was saved")


class _Counting(Again):
    draws = 0

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        self.draws += 1
        return super().draw(race, type, candidates)


class _Migration:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._table, self._program = setup, setup.table, setup.program
        self._space, self._active = map(self._program.variable_named, ("space", "active racer"))
        self._journal, self._draws = Journal(), 0
        self.corrected = 0

    def journal(self, records: list[_Record], tail: list[Json]) -> Journal:
        for record, following in zip(records, [*records[1:], None], strict=False):
            phase, race = upcoming(self._table, self._journal.history)
            if phase is None or not record.at or len(record.scores) != len(self._setup.players):
                raise _misfit(record.moves)
            if phase is Phase.TURN:
                self._turn(race, record, following)
            else:
                self._opening(record, following)
        phase, race = upcoming(self._table, self._journal.history)
        if phase is Phase.SETTLE:
            tail = self._between_races(tail).left
        elif not records:
            self._refuse_other_teams(race, tail)
        return Journal(self._journal.history, tail)

    def _refuse_other_teams(self, race: Race, moves: list[Json]) -> None:
        """The moves may stop anywhere, but those that there are have to fit."""
        again = Again(moves)
        for phase in (Phase.TEAMS, Phase.LINE_UP):
            _, race = self._table.after(phase, Turn.of(race, phase).play(again).race)
        for move, taken in zip(moves, again.taken, strict=False):
            if move != taken:
                raise _misfit([move])

    def _close(self, phase: Phase, race: Race, moves: Sequence[Json], draws: int) -> None:
        self._draws, this_race, result = self._draws + draws, self._journal.this_race, None
        if phase is Phase.SETTLE:
            result = race_result(self._setup, this_race[0].race, [each.phase for each in this_race], race)
        self._journal.history.append(Checkpoint(phase, race, tuple(moves), (), self._draws, result))

    def _attempt(self, race: Race, phase: Phase, moves: Sequence[Json], at: Sequence[int] = ()) -> _Attempt:
        turn, again = Turn.of(race, phase, with_steps=phase not in series.RACE_PHASES), _Counting(moves)
        with contextlib.suppress(LimitReached):
            turn.play(again)
        series.refuse_if_given_up(turn.race, turn.trace)
        if at and len(at) != len(race.cards):
            raise _misfit(moves)
        misplaced = sum(one != other for one, other in zip(spaces(turn.race), at, strict=False))
        return _Attempt(race, turn.race.copy(), again, again.draws, misplaced)

    # ---- Between races ----

    def _between_races(self, moves: Sequence[Json]) -> Again:
        phase, race = upcoming(self._table, self._journal.history)
        if phase is None:
            raise _misfit(moves)
        attempt = self._attempt(race, phase, moves)
        if attempt.again.has_made_up_a_card or (phase is Phase.TEAMS and not attempt.again.is_in_order):
            raise _misfit(attempt.again.left)
        self._close(phase, attempt.after, attempt.again.taken, attempt.draws)
        return attempt.again

    def _opening(self, record: _Record, following: _Record | None) -> None:
        """The rule on who starts may have changed, so the first turn shows who did."""
        line_up = self._between_races(self._between_races(record.moves).left)
        _, seated = upcoming(self._table, self._journal.history)
        ruled, starter = series.read(seated, "starting player"), self._program.series.variables["starting player"]
        is_open = ruled and following and series.read(seated, "leg") > 1
        ways = []
        for chair in sorted(series.chairs(seated), key=lambda chair: chair != ruled) if is_open else [ruled]:
            (race := seated.copy()).write(starter, (), chair)
            seating = self._attempt(race, Phase.SEAT, ()).after
            start = self._attempt(seating, Phase.START, line_up.left, record.at)
            ways.append((self._doubt(self._placed(start.after, record), chair, following), seating, start))
            if not any(ways[-1][0]):
                break
        _, seating, start = min(ways, key=lambda way: way[0])
        self._close(Phase.SEAT, seating, (), 0)
        is_as_ruled = line_up.is_in_order and series.read(seating, "starting player") == ruled
        self._keep(Phase.START, start, self._placed(start.after, record), record, is_as_ruled)

    def _doubt(self, race: Race, starter: int, first: _Record | None) -> tuple[bool, bool]:
        """Whether the first turn goes otherwise with this starter, and whether none of its racers then moved."""
        if first is None or self._attempt(race, Phase.TURN, first.moves, first.at).is_exact:
            return False, False
        moved = (seat for seat, space in enumerate(spaces(race)) if (space,) != first.at[seat : seat + 1])
        return True, all(series.owner_of(race, seat) != starter for seat in moved)

    # ---- A turn ----

    def _turn(self, race: Race, record: _Record, following: _Record | None) -> None:
        finish = self._space.range.high
        pairs = list(zip(record.at, following.at if following else (), strict=False))
        # Only a new race takes a racer back from across the line, and nearly only that puts everyone on Start.
        is_last = any(now == finish != then for now, then in pairs)
        may_be_last = bool(pairs) and any(record.at) and not any(then for _, then in pairs)
        goes_on = not is_last and any(now == then and any(self._status(now)) for now, then in pairs)
        is_idle = not record.moves and spaces(race) == record.at
        if is_idle and (is_last or may_be_last or self._is_stuck(race, following)):
            call_off = self._attempt(race, Phase.CALL_OFF, (), record.at)
            return self._keep(Phase.CALL_OFF, call_off, self._placed(call_off.after, record), record)
        attempts = []
        for attempt in self._attempts(race, record):
            attempts.append(attempt)
            if attempt.is_exact or is_idle:
                break
        best = min(attempts, key=lambda attempt: (attempt.misplaced, not attempt.is_exact))
        is_same_field = [*map(self._status, spaces(best.after))] == [*map(self._status, record.at)]
        ends_too_soon = best.after.over and (goes_on or series.totals(best.after) != record.scores)
        after = self._placed(best.after, record) if is_same_field and not ends_too_soon else self._redone(best, record)
        # Only the points of the last turn show that the race ended there, if not everyone who placed crossed the line.
        after.over |= best.after.over and is_same_field and not following and self._has_paid(race, best.after, record)
        if is_last or (may_be_last and not best.is_exact):
            after.over = True
        elif after.over and (goes_on or (following and not may_be_last and not is_same_field)):
            after.over = False
            after.write(self._program.variable_named("runner-up"), (), ir.NOBODY)
            self._pass_the_turn(after)
        self._keep(Phase.TURN, best, after, record, best is attempts[0] and after.over == best.after.over)

    def _has_paid(self, before: Race, after: Race, record: _Record) -> bool:
        gains = zip(series.totals(before), series.totals(after), record.scores, strict=True)
        return all(recorded > was for was, now, recorded in gains if now > was)

    def _is_stuck(self, race: Race, following: _Record | None) -> bool:
        return (following is None or not any(following.at)) and Bots(self._table).can_end(race) is False

    def _status(self, space: int) -> tuple[bool, bool]:
        return space < 0, space == self._space.range.high

    def _attempts(self, race: Race, record: _Record) -> Iterator[_Attempt]:
        """As the rules have it, and then as the turn of each racer, since a correction can change who plays."""
        yield self._attempt(race, Phase.TURN, record.moves, record.at)
        variables = self._program.series.variables
        for seat in () if self._setup.shares_racers else running(race):
            (other := race.copy()).write(self._active, (), seat)
            other.write(variables["turn was claimed"], (), 1)
            if not series.read(other, "those waiting") >> seat & 1:
                other.write(variables["side in play"], (), 0)
                other.write(variables["newcomers"], (), 0)
            is_named = series.term(race, "entries") > 1 and record.moves[:1] == [race.names()[seat]]
            yield self._attempt(other, Phase.TURN, record.moves[is_named:], record.at)

    def _placed(self, race: Race, record: _Record) -> Race:
        race = race.copy()
        for seat, space in enumerate(record.at):
            race.write(self._space, (seat,), space)
        return race

    def _redone(self, attempt: _Attempt, record: _Record) -> Race:
        """The turn as if it had only moved the racers, since others would now finish or be out."""
        race, variables = self._placed(attempt.before, record), self._program.series.variables
        for name in ("side in play", "those waiting", "plays left", "turn was claimed", "newcomers"):
            race.write(variables[name], (), attempt.after.read(variables[name]))
        mover, award = attempt.before.read(self._active), self._program.actions.get(_AWARD)
        home = (seat for seat in running(attempt.before) if record.at[seat] == self._space.range.high)
        for seat in sorted(home, key=lambda seat: seat != mover):
            if award:
                call = ir.Call(award, (ir.Constant(ir.RACER, seat),))
                race = Turn(race, ir.Action(_AWARD, (), (call,), 0)).play(Again(())).race.copy()
            elif record.scores != series.totals(attempt.before) and not race.over:
                race.write(self._program.variable_named("winner"), (), seat)
                race.over = True
        race = self._placed(race, record)
        race.over |= not running(race)
        if (following := attempt.after.read(self._active)) in running(race) and not attempt.after.over:
            race.write(self._active, (), following)
        else:
            self._pass_the_turn(race)
        return race

    def _pass_the_turn(self, race: Race) -> None:
        mover, seats = race.read(self._active), len(race.cards)
        race.write(self._active, (), min(running(race), key=lambda seat: (seat - mover - 1) % seats, default=mover))

    def _keep(self, phase: Phase, attempt: _Attempt, race: Race, record: _Record, is_as_ruled: bool = True) -> None:
        totals, opening = series.totals(race), self._program.series.variables["opening score of"]
        for chair, (total, recorded) in enumerate(zip(totals, record.scores, strict=True), 1):
            race.write(opening, (chair,), race.read(opening, chair) + total - recorded)
        self.corrected += not (is_as_ruled and attempt.is_exact and totals == record.scores)
        self._close(phase, race, attempt.again.taken if attempt.is_exact else record.moves, attempt.draws)
