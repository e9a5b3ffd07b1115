"""The checker is checked: what it proves of a generated card, no search may refute.

`ORACLE_CARDS=500` tries that many cards instead of the quick sample, and `-s` prints how many claims were compared.
"""

import os
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations, islice, permutations, product

import pytest
from oracle.verify.cuts import MOST_WAYS
from oracle.verify.kinds import conflict, dead_rule, loop, order, promise, warp, zero_move
from oracle.verify.reseating import reseating_suspects
from oracle.verify.sightings import Bag, Search
from oracle.verify.watching import watched
from tests.verify.checking import card, run, subject_of
from tests.verify.generated import DOZEN, generated

from oracle.compiled.sweep import Positions, searching_module, sweep
from oracle.engine.improvising import MOST_FIRINGS, improvise
from oracle.language import ir
from oracle.search.job import Job
from oracle.search.plan import Plan
from oracle.verify import edges, seatings, ties
from oracle.verify.sampling import Sampler

BLANK = ir.NO_CARD


@pytest.fixture(autouse=True)
def only_proofs(monkeypatch):
    """Frequencies claim nothing, and the checker's own searches would cover for a false proof."""
    monkeypatch.setattr(loop, "loop_frequency", lambda subject, finding: finding)
    for module in (order, ties, conflict):
        monkeypatch.setattr(module, "turn_frequency", lambda subject, finding, *how: finding)
    monkeypatch.setattr(seatings, "reseating_suspects", lambda positions, thorough: ())
    for module in (promise, edges):
        monkeypatch.setattr(module, "alarm_frequency", lambda subject, watch, finding: finding)
        for search in ("patrol", "in_races"):
            monkeypatch.setattr(module, search, lambda subject, watch: iter(()))


@pytest.fixture(scope="module")
def tally():
    yield (counts := Counter())
    print("", *(f"{count:4} {what}" for what, count in sorted(counts.items())), sep="\n")


def checked(kind, subject, tally):
    report = run(kind, subject)
    tally["witnesses replayed"] += sum(bool(each.witness) + bool(each.other) for each in report.findings)
    return report


def proved(what, claims, tally):
    tally.update(f"{what}: {claim.verdict}" for claim in claims)
    return [claim for claim in claims if claim.verdict == "proved"]


def line_ups(subject, sizes):
    """Those with the new card."""
    own = subject.new[0].card
    return [cards for size in sizes for cards in combinations(subject.pool, size) if own in cards]


def named_in(claim, subject):
    """The third racers that a scope names."""
    return [each for each in (BLANK, *subject.pool) if subject.program.card_name(each) in claim.scope.split(", ")[1]]


def covers(claim, outcome):
    """Whether no chain of the turn is deeper than the proof goes."""

    def depth(firing):
        return 0 if firing is None else depth(firing.parent) + (not firing.reaction.clause.watching)

    limit = re.search(r"up to (\d) deep", claim.scope)
    return not limit or max(map(depth, outcome.trace.firings), default=0) <= int(limit[1])


def turns_that_cut(program, subject, cards, clause):
    """From every position and seating, up or down, with every die and choice, and each memory that a race had."""
    track = subject.tracks[0]
    seats = {tuple(cards[each] for each in order): order for order in permutations(range(len(cards)))}
    for memories, (seating, racers) in product(Sampler(subject.program, track, cards).memories[:4], seats.items()):
        positions = Positions(program, track, seating, tuple(memories[each] for each in racers))
        found = sweep(positions, positions.every, listed=30, most_turns=MOST_WAYS, limit=MOST_FIRINGS, tries=2)
        yield from (turn.case() for turn in found.listed if clause in turn.clauses)


def assert_never_rings(watch, claim, subject, cards):
    for case in turns_that_cut(watched(subject).counting, subject, cards, watch.alarm):
        outcome = improvise(watched(subject).program, case)
        assert not (watch.rings(outcome) and covers(claim, outcome)), case.to_json()


def assert_no_proved_loop_is_found(subject, tally):
    report, program = checked(loop, subject, tally), subject.program
    left_out = {each for claim in report.properties for each in claim.line_ups}
    for cards in line_ups(subject, (1, 2, 3)) if proved("no loop", report.properties[:1], tally) else ():
        if any(all(program.card_name(card) in each for card in cards) for each in left_out):
            continue
        search = Search(subject, cards, program.tracks.index(subject.tracks[0]), Bag())
        search.everywhere()
        search.at_random(6)
        for sighting in (each for each in search.bag.sightings if each.is_new):
            assert any(all(name in each for name in sighting.needs) for each in left_out), sighting.case.to_json()


def assert_no_dead_rule_fires(subject, tally):
    """The compiled engine counts only cuts, so the clause is made to set off one that is cut."""
    if not checked(dead_rule, subject, tally).findings:
        return
    tally["dead rule: proved"] += 1
    program, own, event = subject.program, subject.reactions_of(subject.new[0]), ir.Event("an echo", ())
    body = (ir.Begin(), ir.Moment((ir.Raise(event, ()),)))
    echo = ir.Reaction(
        ir.Clause(ir.Rule("echo", own[0].clause.place), own[0].clause.place, ""), "when", event, (), ir.YES, body, 0
    )
    reactions = (replace(each, body=(*each.body, body[1])) if each in own else each for each in program.reactions)
    echoing = replace(program, reactions=(echo, *reactions))
    assert next(turns_that_cut(echoing, subject, (*subject.pool, BLANK)[:3], echo.clause), None) is None


def assert_no_proved_seating_matters(subject, tally):
    rule, track = subject.new[0], subject.tracks[0]
    for claim in proved("seating", checked(order, subject, tally).properties[-1:], tally):
        actives = [BLANK] if "any cards" in claim.scope else named_in(claim, subject)
        for active, other in product(actives, subject.pool):
            if len({active, rule.card, other}) == 3:
                positions = Positions(subject.program, track, (active, rule.card, other))
                for outcome in islice(reseating_suspects(positions, thorough=True), 50):
                    turns = (outcome, seatings.reseated(outcome))
                    is_covered = all(each and covers(claim, each) for each in turns)
                    assert not (is_covered and seatings.is_its_doing(outcome, rule)), outcome.case.to_json()


def assert_no_proved_replacement_competes(subject, tally):
    """Only the interpreter can leave a clause out, so this search is a sample."""
    (own, *_), program = subject.reactions_of(subject.new[0]), subject.program
    for claim in proved("replacements", checked(conflict, subject, tally).properties, tally):
        for other in subject.web.listeners((own.event, own.mode)):
            if other.clause.rule.card not in (BLANK, own.clause.rule.card):
                sampler = Sampler(program, subject.tracks[0], (own.clause.rule.card, other.clause.rule.card, BLANK))
                for outcome in filter(None, (improvise(program, each) for each in islice(sampler.scattered(), 600))):
                    turns = conflict.alternatives(outcome, (own.clause, other.clause))
                    is_covered = all(covers(claim, each) for each in (outcome, *turns))
                    assert not (is_covered and conflict.differ(turns)), outcome.case.to_json()


def assert_no_proved_promise_is_broken(subject, tally):
    (watch,), own = watched(subject).promises, subject.new[0].card
    for claim in proved("promise", checked(promise, subject, tally).properties[:1], tally):
        crowd = (*subject.pool, BLANK)[:3] if "any cards" in claim.scope else (own, BLANK, BLANK)
        for cards in (*line_ups(subject, [2]), crowd):
            if not watch.about.variables:
                assert_never_rings(watch, claim, subject, cards)
            elif "deep" not in claim.scope:
                counting = watched(subject).counting
                plan = Plan.of(counting, 2000, racers=len(cards), cards=cards, tracks=subject.tracks, policy="random")
                module = searching_module(counting)
                cuts = Job.of(plan, module).play(range(plan.races)).tally.cuts
                assert watch.alarm not in [module.clauses[number] for number, seen in cuts.items() if seen.races]


def assert_no_open_case_is_met(subject, tally):
    own = subject.new[0].card
    for kind, name in ((zero_move, "zero-move"), (warp, "warp")):
        for claim in proved("no open case", checked(kind, subject, tally).properties, tally):
            watches = (each for each in watched(subject).edges if each.about.kind == name and not each.about.settled)
            for watch, other in product(watches, {*named_in(claim, subject)} - {own}):
                assert_never_rings(watch, claim, subject, (own, other, BLANK))


@pytest.mark.parametrize("seed", range(int(os.environ.get("ORACLE_CARDS", DOZEN))))
def test_what_is_proved_of_a_generated_card_is_not_refuted(seed, tally):
    subject = generated(seed)
    assert_no_proved_loop_is_found(subject, tally)
    assert_no_dead_rule_fires(subject, tally)
    assert_no_proved_seating_matters(subject, tally)
    assert_no_proved_replacement_competes(subject, tally)
    assert_no_proved_promise_is_broken(subject, tally)
    assert_no_open_case_is_met(subject, tally)


def test_the_search_would_catch_a_false_proof(monkeypatch):
    monkeypatch.setattr("oracle.proofs.rounds.Round.prune", lambda self: True)
    subject = subject_of(card("when I move backwards: move me 4"), tracks=("wild",))
    with pytest.raises(AssertionError, match="racers"):
        assert_no_proved_loop_is_found(subject, Counter())


@pytest.mark.parametrize(
    ("search", "lines", "other"),
    [
        (assert_no_dead_rule_fires, ["when another racer warps, if the target is 29: trip me"], "Flip Flop"),
        (assert_no_proved_seating_matters, ["modify the main move of another racer: multiply by 2"], "Gunk"),
        (assert_no_proved_replacement_competes, ["instead of another racer crossing the line: trip me"], "Stickler"),
        (assert_no_proved_promise_is_broken, ['promise "Up.":', "  when I stop: expect my space != 17"], ""),
        (
            assert_no_proved_promise_is_broken,
            [
                'promise "Once.":',
                "  remember my stops: 0 to 9",
                "  when I stop:",
                "    add 1 to my stops",
                "    expect my stops < 9",
            ],
            "",
        ),
        (assert_no_open_case_is_met, ["when I stop: warp me to my space - 2"], ""),
    ],
)
def test_each_search_would_catch_a_solver_that_finds_nothing(monkeypatch, search, lines, other):
    subject = subject_of(card(*lines), other, ("mild",))
    monkeypatch.setattr("oracle.symbolic.prover.Prover.possible", lambda self, *truths: False)
    monkeypatch.setattr(dead_rule, "_fires", lambda *arguments: False)
    with pytest.raises(AssertionError):
        search(subject, Counter())
