"""What Z3 can say of a question: that it never holds among some racers or among any, or in which other ways it can."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, permutations
from typing import Any

from oracle.ask.clauses import HOLDS
from oracle.ask.trials import Setting
from oracle.ask.watching import Watch
from oracle.engine.cases import Case
from oracle.engine.limits import OutOfEffort
from oracle.engine.tables import position_variables
from oracle.language import ir
from oracle.language.footprints import Web, holdings, is_a_borrower, of_routine
from oracle.language.program import Program, Track
from oracle.proofs.survey import Source, Survey
from oracle.symbolic import terms as t
from oracle.symbolic.evaluation import pick
from oracle.symbolic.exact import Exact
from oracle.symbolic.execution import Activation
from oracle.symbolic.position import OpenPosition
from oracle.symbolic.room import room_for_terms
from oracle.symbolic.scene import Symbolic, single
from oracle.symbolic.smt import Allowance
from oracle.symbolic.state import Indices
from oracle.symbolic.summary import Ringing
from oracle.symbolic.terms import Value

NEVER = "It never happens"
# Someone is waiting for the answer.
STEPS = 5_000_000
_DEPTHS = (2, 3, 4)
_MOST_TURNS = 16


class _Position(OpenPosition):
    """What nothing in this race can change stays as a race begins with it."""

    def __init__(self, program: Program, setting: Setting, line_up: Sequence[int], allowance: Allowance) -> None:
        web, policies = Web(program, program.reactions), program.policies
        written = (*map(web.footprint, web.reactions), of_routine(policies.turn), of_routine(policies.start))
        self._open = {each for footprint in written for each in footprint.writes} | {*position_variables(program)}
        self._open |= {each for each in program.variables if each.on_table or each.is_kept or each.card != ir.NO_CARD}
        self._open |= {each for each in program.variables if each.name == "race number"}
        super().__init__(web, setting.track, line_up, allowance)
        self.scene.facts += (t.equal(card, own) for card, own in zip(self.scene.cards, line_up, strict=True))

    def _cell(self, variable: ir.Variable, cell: Indices) -> Symbolic:
        return super()._cell(variable, cell) if variable in self._open else self._initial(variable, cell)

    def is_running(self, racer: int) -> Value:
        space = self.program.variable_named("space")
        return t.within(single(self.states[0].at(space, racer)), 0, space.range.high - 1)

    @property
    def is_tidy(self) -> Value:
        _, *others = position_variables(self.program)
        plain = (t.equal(single(self.states[0].at(each, racer)), 0) for each in others for racer in self.scene.racers)
        winner = t.equal(single(self.states[0].at(self.program.variable_named("winner"))), ir.NOBODY)
        return t.all_of([*self.scene.seated, *map(self.is_running, self.scene.racers), *plain, winner])


def _seatings(setting: Setting) -> list[tuple[int, ...]]:
    """One of each that are the same but for a turn of the table."""
    first, *rest = (*setting.cards, *[ir.NO_CARD] * (setting.size - len(setting.cards)))
    return list(dict.fromkeys((first, *each) for each in permutations(rest)))


def borrows(watch: Watch, settings: Sequence[Setting]) -> bool:
    """A card that borrows powers brings in some that its setting does not list."""
    cards = (watch.plain.cards[card] for each in settings for card in each.cards)
    is_lent = any(each.verb == HOLDS for each in watch.question.given)
    return is_lent or any(is_a_borrower(watch.plain, card) for card in cards)


def can_be_proved(watch: Watch, settings: Sequence[Setting]) -> bool:
    if borrows(watch, settings) or watch.plain.has_a_table or any(each.size > 4 for each in settings):
        return False
    return sum(each.size * len(_seatings(each)) for each in settings) <= _MOST_TURNS


# From a run and its racers' cards: the truth that it goes a way that is not known yet.
IsNew = Callable[[Exact, Sequence[int], int], Value]


def differs_from(ways: Collection[Any]) -> IsNew:
    """Each is as `way_of` gives it. More may be added meanwhile."""

    def is_new(run: Exact, cards: Sequence[int], active: int) -> Value:
        state, program = run.final_state(), run.scene.program
        space, tripped = program.variable_named("space"), program.variable_if_any("tripped")
        fates: defaultdict[tuple[int, str], Value] = defaultdict(int)
        for racer, card in enumerate(cards):
            at, is_down = single(state.at(space, racer)), single(state.at(tripped, racer)) if tripped else 0
            runs = t.within(at, 0, space.range.high - 1)
            for fate, is_so in (
                ("out", t.less(at, 0)),
                ("home", t.equal(at, space.range.high)),
                ("down", t.both(runs, is_down)),
            ):
                fates[card, fate] = t.either(fates[card, fate], is_so)
        begins = {each.clause: run.begins(each.clause) for each in run.scene.web.reactions}

        def is_like(
            player: int, clauses: Collection[ir.Clause], loops: bool, ends: Collection[tuple[int, str]]
        ) -> Value:
            traits = (
                *((is_so, each in clauses) for each, is_so in begins.items()),
                *((is_so, each in ends) for each, is_so in fates.items()),
            )
            return (
                t.all_of(t.equal(is_so, int(wanted)) for is_so, wanted in (*traits, (run.cut, loops)))
                if player == cards[active]
                else 0
            )

        return t.negate(t.any_of(is_like(*way) for way in ways))

    return is_new


def examples(watch: Watch, setting: Setting, allowance: Allowance, is_new: IsNew | None = None) -> Iterator[Case]:
    """Turns in which the question holds. If it ends, there are no more; it raises `OutOfEffort` if it cannot tell.

    With `is_new`, which may change between examples, only turns from a tidy position count.
    """
    program, judge, bell = Watch(watch.plain, watch.probes, watch.question, setting.cards).for_a_solver()
    for line_up in _seatings(setting):
        position = _Position(program, setting, line_up, allowance)
        for active, from_start in ((each, start) for start in (False, True) for each in range(len(position.states))):
            if from_start and (is_new or not _acts_before_the_race(program)):
                continue
            given = position.scene.seated[active] if from_start else position.is_running(active)
            given = t.both(given, position.is_tidy if is_new else 1)
            for depth in _DEPTHS:
                run = position.opening(active, depth) if from_start else position.turn(active, depth)
                (verdict := Exact(run.final_state(), 0)).perform(judge, (), Activation())
                claim = t.all_of((given, verdict.rings[bell], t.negate(run.too_deep)))
                while position.prover.possible(wanted := t.both(claim, is_new(run, line_up, active) if is_new else 1)):
                    tidy = t.both(wanted, position.is_tidy)
                    plain = position.witness(run, active, tidy, from_start=from_start)
                    if (outcome := plain or position.witness(run, active, wanted, from_start=from_start)) is None:
                        raise OutOfEffort
                    yield outcome.case
                if not position.prover.possible(given, run.too_deep):
                    break
            else:
                raise OutOfEffort


def _acts_before_the_race(program: Program) -> bool:
    return bool(Web(program, program.reactions).set_off_by(of_routine(program.policies.start).raises))


def is_impossible(watch: Watch, tracks: Sequence[Track], cards: Collection[int] | None = None) -> bool:
    """No rule reaches the asked verb in a way that fits, among any cards or among these. False proves nothing."""
    asked = watch.question.asked
    if asked is None or asked.is_a_state or asked.times:
        return False
    with room_for_terms():
        return _is_never_reached(*Watch(watch.plain, watch.probes, watch.question, cards).at_each_site(), tracks)


def _is_never_reached(program: Program, bell: ir.Monitor, tracks: Sequence[Track]) -> bool:
    survey = Survey(web := Web(program, program.reactions), tracks, Allowance(STEPS))
    for one, other in combinations(survey.scene.cards, 2):
        survey.scene.facts.append(t.implies(t.equal(one, other), t.equal(one, ir.NO_CARD)))
    reactions = [each for each in web.reactions if bell in web.footprint(each).rings]
    entries = [each for each in (program.policies.start, program.policies.turn) if bell in of_routine(each).rings]
    if len(reactions) > _MOST_TURNS // 2 or (entries and program.has_a_table):
        return False
    for source in (*map(survey.of_reaction, reactions), *map(survey.of_entry, entries)):
        rings = t.any_of(each.guard for each in source.records if isinstance(each, Ringing) and each.monitor is bell)
        if survey.prover.possible(rings, _is_entitled(survey, source)):
            return False
    return True


def _is_entitled(survey: Survey, source: Source) -> Value:
    """A racer has a power that is not its own only if its own card takes one, or if some rule hands powers out."""
    if not isinstance(source.origin, ir.Reaction) or (card := source.origin.clause.rule.card) == ir.NO_CARD:
        return 1
    program = survey.program
    footprints = {each: survey.web.footprint(each) for each in survey.web.reactions}
    handing_out = (each.writes_to_others for each in footprints.values())
    phases = (of_routine(each).writes for each in (program.policies.start, program.policies.turn))
    if any(holdings(program) & writes for writes in (*handing_out, *phases)):
        return 1
    borrowers = (each.clause.rule.card for each, own in footprints.items() if holdings(program) & own.writes)
    return t.among(pick(survey.scene, source.owner, survey.scene.cards, ir.NO_CARD), {card, *borrowers})
