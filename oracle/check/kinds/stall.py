"""A race that cannot end, a racer who keeps the turn, or a game that cannot be completed.

`docs/findings/stall.md` says which severity it has when.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from oracle.check.blocks import BLOCK, blocks
from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, Severity
from oracle.check.kind import Kind, Suspicion, cards_in
from oracle.check.kinds.promise import ending_proof
from oracle.compiled.protocol import MOST_TURNS, Fate, Trouble
from oracle.engine.cases import Case
from oracle.engine.improvising import Improviser, improvise
from oracle.engine.interpreter import Interpreter
from oracle.engine.limits import LimitReached
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome
from oracle.engine.series import has_teams, table_sizes
from oracle.engine.tables import ACTIVE
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.messages import listing, say
from oracle.language.program import Program
from oracle.proofs.verdicts import Property, Trials, judged
from oracle.search.instruments import Instruments
from oracle.search.monitored import Focus, Sighting, Watched
from oracle.search.plan import Plan
from oracle.search.replay import game_played

_DRAGS = "drags"
# A racer keeps the turn if, with each run of dice, it plays so often in a row, or half as often and leaves the track.
_IN_A_ROW, _RUNS_OF_DICE = 6, 5
_KEEPS_THE_TURN, _THE_SERIES = "extra turns", "series"
_GAMES = 20


class Stalls(Kind):
    def instrument(self, instruments: Instruments) -> None:
        self.monitors = [Trouble.ENDLESS, Trouble.DRAGS, Trouble.KEEPS_THE_TURN]

    # ---- Findings ----

    def lasts(self, monitor: Watched) -> bool:
        return True

    def is_explained(self, evidence: Evidence, sighting: Sighting) -> bool:
        is_of_turns = sighting.monitor is Trouble.KEEPS_THE_TURN
        for finding in (*evidence.of_kind("stall"), *(each for each in evidence.printed if each.kind == "stall")):
            is_as_bad = finding.severity == "error" or sighting.monitor is not Trouble.ENDLESS
            is_stuck = finding.severity == "error" and not finding.detail
            is_of_its_sort = is_stuck or (finding.detail == _KEEPS_THE_TURN) == is_of_turns
            if (
                finding.witness
                and finding.detail != BLOCK
                and is_as_bad
                and is_of_its_sort
                and evidence.cards_of(finding) <= {*sighting.cards}
            ):
                return True
        return False

    def suspect(self, evidence: Evidence, sighting: Sighting, outcome: Outcome) -> Suspicion | None:
        cards = outcome.names.race.cards
        if sighting.monitor is Trouble.KEEPS_THE_TURN:
            is_forced = _keeps_the_turn(outcome, eagerness=0)
            finding_of = partial(self._finding, "error" if is_forced else "warning", _KEEPS_THE_TURN)
            keeps = partial(_keeps_the_turn, eagerness=int(not is_forced))
            return Suspicion(cards, keeps, finding_of, lasts=True, tries=40)
        if (fate := evidence.engine.fate(outcome.names.race)) is Fate.ENDS:
            return None

        def shows(each: Outcome) -> bool:
            return Fate.ENDS < evidence.engine.fate(each.names.race, proofs_only=fate is Fate.STUCK) <= fate

        def finding(small: Outcome) -> Finding | None:
            its_fate = evidence.engine.fate(small.names.race)
            return self._finding(
                "error" if its_fate is Fate.STUCK else "warning", _DRAGS * (its_fate is Fate.UNENDED), small
            )

        return Suspicion(
            (frozenset(cards), fate), shows, finding, lasts=True, tries=25 if fate is Fate.UNENDED else 100
        )

    def _finding(self, severity: Severity, detail: str, outcome: Outcome) -> Finding | None:
        subject, names = self.subject, self.subject.names(cards_in(outcome).intersection(self.subject.powers))
        is_new = any(rule.name in names for rule in subject.new)
        if subject.is_of_cards_alone and not is_new:
            return None
        house_rules = [rule.name for rule in subject.new if rule.card == ir.NO_CARD and not is_new]
        who = listing([*house_rules, *names]) or say("The board")
        is_dawdling = subject.is_the_box and (severity, detail, names) == ("warning", "", ())
        message = _message(severity, detail, who)
        return Finding("stall", "note" if is_dawdling else severity, names, (), message, detail=detail)

    def holds_under(self, program: Program, finding: Finding) -> bool:
        if finding.kind != "stall" or not finding.witness:
            return True
        start = replace(finding.witness, dice=(), choices=(), turns=0 if finding.detail == _KEEPS_THE_TURN else 150)
        outcome = improvise(program, start)
        return bool(
            outcome and (_keeps_the_turn(outcome) if finding.detail == _KEEPS_THE_TURN else not outcome.names.race.over)
        )

    def at_once(self, evidence: Evidence) -> Iterator[Finding]:
        program = evidence.program
        # More cards leave no deal or draft short.
        sizes = () if self.subject.is_of_cards_alone else table_sizes(program)
        for size, drafts in product(sizes, dict.fromkeys((False, has_teams(program)))):
            try:
                plan = Plan.of(program, _GAMES, whole_games=True, drafts=drafts, racers=size, policy="never")
                # The first races are enough: a race that drags on is the other searches' to find.
                _, tally = evidence.engine.games(plan, Focus(reseats=False, examples=0), work=4000)
                if tally.unplayable.first is not None:
                    list(game_played(plan, tally.unplayable.first, evidence.engine.module))
            except LimitReached:
                continue
            except BadInput as refusal:
                game = say("A game of {players} players", players=size)
                game = say("{game} with a draft", game=game) if drafts else game
                message = say("{game} cannot be completed: {reason}", game=game, reason=str(refusal))
                yield Finding("stall", "error", (), (), message, detail=_THE_SERIES)
                return

    def after_play(self, evidence: Evidence) -> Iterator[Finding]:
        return blocks(evidence)

    # ---- Claims ----

    def properties(self, evidence: Evidence) -> Iterator[Property]:
        stalls = [each for each in evidence.of_kind("stall") if each.severity == "error" or each.detail == _DRAGS]
        for name in [card.name for card in self.subject.cards] if self.subject.is_of_cards_alone else [""]:
            own = [each for each in stalls if each.detail in ("", _DRAGS) and (not name or name in each.cards)]
            yield judged(
                say("With {who}, the race can always end", who=name) if name else say("The race can always end"),
                evidence.trials,
                ending_proof(evidence),
                is_refuted=any(each.severity == "error" for each in own),
                doubt=say("a race did not end, and there is no proof that it cannot") if own else "",
            )
        if not self.subject.is_of_cards_alone:
            is_refuted = any(each.detail == _THE_SERIES for each in stalls)
            games = say("{games} whole games at every table size", games=evidence.games)
            yield judged(say("Every game can be completed"), Trials(games, ("games",)), is_refuted=is_refuted)


def _message(severity: Severity, detail: str, who: str) -> str:
    if detail == _KEEPS_THE_TURN:
        return say(
            "{who} can play turn after turn: in every try, {count} in a row or until it left the track",
            who=who,
            count=_IN_A_ROW,
        )
    if detail == _DRAGS:
        return say(
            "{who} can leave a race that shows no sign of ending after {count} more turns", who=who, count=MOST_TURNS
        )
    if severity == "error":
        return say("{who} can leave a race that no dice and no choices will end", who=who)
    return say("{who} can keep a race going for ever, by choice", who=who)


def _keeps_the_turn(outcome: Outcome, eagerness: int = 1) -> bool:
    program = outcome.names.race.program
    active, space = program.variable_named(ACTIVE), program.variable_named("space")

    def keeps_it(seed: int) -> bool:
        race = outcome.names.race.copy()
        inputs = Improviser(Case("", ()), Names(race, outcome.names.racers), seed, eagerness)
        interpreter, racer = Interpreter(race, inputs, Trace(with_steps=False)), race.read(active)
        for turns in range(1, _IN_A_ROW):
            interpreter.turn()
            running = [seat for seat in range(len(race.cards)) if 0 <= race.read(space, seat) < space.range.high]
            if race.over or racer not in running:
                return racer not in running and 2 * turns >= _IN_A_ROW
            if race.read(active) != racer or running == [racer]:
                return False
        return True

    try:
        return all(map(keeps_it, range(_RUNS_OF_DICE)))
    except LimitReached:
        return False
