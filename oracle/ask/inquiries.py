"""Answers a question with no position: the ways in which it can go, an example, or a proof that there is none.

The solver works on the racers that the question names. If they cannot do it by themselves, it tries to rule out
every other line-up, and failing that the interpreter searches them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

from oracle.ask.exploring import TRIALS, Explorer
from oracle.ask.goals import Goal, Spotter
from oracle.ask.impossibility import is_impossible
from oracle.ask.reading import Inquiry, case_id
from oracle.engine.cases import Case
from oracle.engine.improvising import BrokenWitness, replayed
from oracle.engine.limits import OutOfEffort
from oracle.engine.outcome import Outcome, play
from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.program import Track
from oracle.language.text import listed
from oracle.proofs.verdicts import Property
from oracle.symbolic import terms as t
from oracle.symbolic.room import room_for_terms
from oracle.symbolic.scene import single
from oracle.symbolic.terms import Value
from oracle.verify.layouts import Layout, is_closed, play_turn, seatings
from oracle.verify.smallest import size, smallest
from oracle.verify.subject import tracks_text

MOST_WAYS = 10

_NEVER = "It never happens"
_DEPTHS = (2, 3)
_MOST_SEATINGS = 24


@dataclass(frozen=True)
class Investigation:
    inquiry: Inquiry
    answer: Literal["yes", "no", "undecided"]
    # Each is the smallest of its kind, and has been replayed.
    ways: list[Outcome]
    # Whether Z3 has shown that these racers have no other way.
    is_complete: bool
    properties: list[Property]


@dataclass
class _Search:
    """Z3's work on one line-up."""

    goal: Goal
    cards: tuple[int, ...]
    tracks: Sequence[Track]
    is_complete: bool = True
    found: list[Case] = field(default_factory=list)

    def run(self, most: int) -> None:
        orders = [cards for cards in seatings(self.cards) if self.goal.suits(cards[0] == self.goal.subject)]
        if self.goal.subject == ir.NO_CARD and self.cards.count(ir.NO_CARD) > 1:
            orders = seatings(self.cards)
        orders, self.is_complete = orders[:_MOST_SEATINGS], len(orders) <= _MOST_SEATINGS
        cases = (case for track in self.tracks for cards in orders for case in self._ways(track, cards))
        self.found = list(islice(cases, most))
        self.is_complete &= len(self.found) < most and is_closed(self.goal.program, self.cards)

    def _ways(self, track: Track, cards: tuple[int, ...]) -> Iterator[Case]:
        layout = Layout(self.goal.program, track, cards)
        known: list[list[int]] = []
        try:
            for depth in _DEPTHS:
                play_turn(run := Spotter(self.goal, layout.state(), depth))
                traits = list(map(layout.prover.named, _traits(run)))
                is_new = t.all_of(_differs(traits, values) for values in known)
                claim = t.both(run.reached, t.negate(run.too_deep))
                # A racer who begins tripped or gone makes a way of its own only if there is no other.
                for tidy in (layout.is_tidy, 1):
                    while outcome := layout.witness(run, t.all_of((claim, is_new, layout.is_tidy if known else tidy))):
                        known.append([layout.prover.value(trait) for trait in traits])
                        is_new = t.both(is_new, _differs(traits, known[-1]))
                        yield outcome.case
                given = layout.is_tidy if known else 1
                if not layout.prover.possible(run.too_deep, given):
                    self.is_complete &= not layout.prover.possible(claim, is_new, given)
                    return
        except (OutOfEffort, RecursionError):
            pass
        self.is_complete = False

    def scope(self, positions: str = "from any position") -> str:
        names = listed([self.goal.program.card_name(card) for card in self.cards])
        return _scope(self.goal, f"only {names} in the race, {positions}", self.tracks)


def _differs(traits: list[Value], values: list[int]) -> Value:
    return t.negate(t.all_of(map(t.equal, traits, values)))


def _traits(run: Spotter) -> list[Value]:
    """What tells one way from another: which clauses fire, a loop, and who ends tripped, finished or eliminated."""
    state, program = run.final_state(), run.scene.program
    space, tripped = program.variable_named("space"), program.variable_named("tripped")
    traits = [run.cut, *map(run.begins, dict.fromkeys(each.clause for each in run.scene.web.reactions))]
    for racer in run.scene.racers:
        at = single(state.at(space, racer))
        traits += single(state.at(tripped, racer)), t.equal(at, space.range.high), t.less(at, 0)
    return traits


def _way_of(outcome: Outcome) -> object:
    """The same traits, of a turn that has been played."""
    summary, race = outcome.summary(), outcome.names.race
    gone = {
        name: at for name, at in summary["at"].items() if at in (None, race.program.variable_named("space").range.high)
    }
    clauses = {firing.reaction.clause for firing in outcome.trace.firings}
    return race.cards, clauses, summary["loop"], summary["tripped"], gone


def _scope(goal: Goal, racers: str, tracks: Sequence[Track]) -> str:
    edition = [f"edition {goal.program.edition}"] if goal.program.edition else []
    return ", ".join([racers, tracks_text(goal.program, [track.name for track in tracks]), *edition])


def _shown(goal: Goal, case: Case, name: str, *, as_a_way: bool) -> Outcome:
    if (first := goal.reached_in(case)) is None:
        raise BrokenWitness(f"the interpreter does not see what was found: {case.to_json()}")

    def shows(simpler: Case) -> Case | None:
        cards = [goal.program.card_named(racer.card) for racer in simpler.racers]
        is_in_scope = goal.program.track_named(simpler.track or "") in goal.tracks and set(goal.cards) <= set(cards)
        outcome = goal.reached_in(simpler) if is_in_scope else None
        return outcome.case if outcome and (not as_a_way or _way_of(outcome) == _way_of(first)) else None

    outcome = goal.reached_in(smallest(goal.program, case, shows))
    assert outcome is not None
    return play(goal.program, replace(replayed(goal.program, outcome, name), expect={}))


def _line_ups(goal: Goal) -> list[tuple[int, ...]]:
    """The named racers, then with a blank too. "With" names everyone who is in the race."""
    seats = goal.program.seats
    fewest = goal.cards + (ir.NO_CARD,) * (min(max(seats[0], 2), seats[-1]) - len(goal.cards))
    return [fewest] if goal.inquiry.company or len(fewest) == seats[-1] else [fewest, (*fewest, ir.NO_CARD)]


def investigate(ruleset: Ruleset, inquiry: Inquiry) -> Investigation:
    goal = Goal.of(ruleset, inquiry)
    with room_for_terms():
        return _investigate(goal)


def _investigate(goal: Goal) -> Investigation:
    inquiry, name, program = goal.inquiry, case_id(goal.inquiry.text), goal.program
    racers, named = f"{program.seats[0]} to {program.seats[-1]} racers", [*map(program.card_name, goal.cards), "blanks"]
    # The widest scope in which the named cards are proved unable to do it.
    unable = ""
    if inquiry.whether and is_closed(program, goal.cards) and is_impossible(goal, goal.cards):
        unable = _scope(goal, f"{racers}, only {listed(named)}", goal.tracks)
    for cards in () if unable else _line_ups(goal):
        searches = [_Search(goal, cards, [track]) for track in goal.tracks]
        for search in searches:
            search.run(1 if inquiry.whether else MOST_WAYS)
            if search.found:
                return _ways(search, name)
        if all(search.is_complete for search in searches):
            unable = _Search(goal, cards, goal.tracks).scope()
    if inquiry.company and unable:
        return Investigation(inquiry, "no", [], True, [Property(_NEVER, "proved", unable)])
    anywhere = _scope(goal, f"{racers}, with any cards", goal.tracks)
    if is_impossible(goal):
        return Investigation(inquiry, "no", [], True, [Property(_NEVER, "proved", anywhere)])
    properties = [Property("It takes more cards or racers than these", "proved", unable)] if unable else []
    if case := Explorer(goal).find():
        return Investigation(inquiry, "yes", [_shown(goal, case, name, as_a_way=False)], False, properties)
    tried = _Search(goal, _line_ups(goal)[0], goal.tracks).scope("at random") if inquiry.company else anywhere
    properties.append(Property(_NEVER, "tested", f"{TRIALS:,} turns, {tried}"))
    return Investigation(inquiry, "undecided", [], False, properties)


def _ways(search: _Search, name: str) -> Investigation:
    """Those in which most happens come first, and those that cross the line last."""
    goal = search.goal
    ways = [_shown(goal, case, name, as_a_way=not goal.inquiry.whether) for case in search.found]
    ways.sort(key=lambda way: (len(way.summary()["places"]), -len(way.trace.firings), size(goal.program, way.case)))
    whole = Property("There is no other way", "proved", search.scope("all upright on the track, with no bronze"))
    return Investigation(goal.inquiry, "yes", ways, search.is_complete, [whole] * search.is_complete)
