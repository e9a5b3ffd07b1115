"""What is counted is what happened."""

from collections import Counter
from dataclasses import asdict, replace
from itertools import pairwise

import pytest

from oracle.compiled.protocol import FIRST_SUSPICION, MOST_TURNS
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.outcome import play
from oracle.engine.script import Script
from oracle.engine.trace import Trace
from oracle.search.batches import simulate
from oracle.search.estimates import rate
from oracle.search.job import Job, module_for
from oracle.search.plan import POLICIES
from oracle.search.replay import race_as_case, tapes
from tests.search.plans import plan, records

LIVELY = ["Scoocher", "Huge Baby", "Sisyphus", "Duelist", "Egg", "Mastermind", "M.O.U.T.H.", "Magician"]


def played_again(program, case):
    """The race on the interpreter, and how many reactions began in each of its turns."""
    names = lay_out(program, case)
    interpreter, chains = Interpreter(names.race, Script(case, names), Trace(with_steps=False)), []
    for phase in (interpreter.start, *[interpreter.turn] * case.turns):
        assert not names.race.over
        phase()
        chains.append(len(interpreter.trace.firings) - sum(chains))
    return names.race, interpreter.trace, chains


@pytest.mark.slow
@pytest.mark.parametrize(("policy", "edition"), list(zip(POLICIES, ("fr", "2025", "2026", "fr"), strict=True)))
def test_the_interpreter_gets_the_same_figures_from_the_same_races(policy, edition):
    planned = plan(30, LIVELY, policy=policy, edition=edition, seed=7)
    program, simulation = planned.program, simulate(planned)
    winner, runner_up, bronze = map(program.variable_named, ("winner", "runner-up", "bronze"))
    counts, lengths, cuts, longest = Counter(), Counter(), {}, []
    for number in range(planned.races):
        case = race_as_case(planned, number)
        race, trace, chains = played_again(program, case)
        assert race.over
        lengths[case.turns] += 1
        longest.append((max(chains), number, chains.index(max(chains)), number % 2, race.cards))
        for clause in {cut.start.reaction.clause for cut in trace.cuts}:
            cuts.setdefault(clause, []).append(number)
        for seat, card in enumerate(race.cards):
            counts[card, "races"] += 1
            counts[card, "first"] += race.read(winner) == seat
            counts[card, "second"] += race.read(runner_up) == seat
            counts[card, "bronze"] += race.read(bronze, seat)
            counts[card, "bronze_squared"] += race.read(bronze, seat) ** 2
    tally = simulation.tally
    assert cuts
    assert counts == Counter({(card, key): n for card, each in tally.cards.items() for key, n in asdict(each).items()})
    assert (tally.lengths, tally.turns) == (lengths, sum(lengths.elements()))
    assert {clause: (cut.races, cut.first) for clause, cut in simulation.cuts.items()} == {
        clause: (len(races), races[0]) for clause, races in cuts.items()
    }
    assert tally.with_a_cut.races == len(set().union(*cuts.values()))
    assert [tuple(asdict(chain).values()) for chain in tally.chains] == sorted(longest, key=lambda each: -each[0])[:5]


def test_the_races_and_wins_of_each_featured_card_are_counted_beside_each_other_card():
    planned = plan(40, LIVELY, policy="random", racers=3)
    planned = replace(planned, featured=planned.pool[:2])
    beside, won = Counter(), Counter()
    for number in range(planned.races):
        (tape,) = tapes(planned, number)
        cards = tape.ending.cards
        winner = cards[tape.ending.read(planned.program.variable_named("winner"))]
        for own, card in enumerate(planned.featured):
            pairs = [(own, other) for other in cards if card in cards and other != card]
            beside.update(pairs)
            won.update(pairs * (winner == card))
    tally = simulate(planned).tally
    assert won and (tally.beside, tally.won_beside) == (beside, won)


def test_racers_without_powers_take_as_long_as_fair_dice_say():
    # The chance that one racer is still running after each number of rolls.
    spaces, running = {0: 1.0}, []
    while spaces:
        running.append(sum(spaces.values()))
        moved = Counter()
        for space, chance in spaces.items():
            moved.update({space + roll: chance / 6 for roll in range(1, 7) if space + roll < 30})
        spaces = moved
    # In 2025 both have to finish, and a racer who has finished takes no more turns, so a race takes both racers' rolls.
    tally = simulate(plan(40_000, ["Blank", "Blank"], track="mild", edition="2025")).tally
    assert tally.turns / tally.races == pytest.approx(2 * sum(running), abs=0.05)
    # Otherwise a turn is played only while both are running.
    turns = sum(now * (now + then) for now, then in pairwise([*running, 0]))
    tally = simulate(plan(40_000, ["Blank", "Blank"], track="mild")).tally
    assert tally.turns / tally.races == pytest.approx(turns, abs=0.05)


def test_every_card_is_dealt_to_every_seat_alike():
    planned = plan(1, LIVELY, racers=3, featured=["Duelist"], policy="never")
    job, memory, seats = Job.of(planned), module_for(planned).memory, Counter()
    for number in range(900):
        cards = memory.values(memory.cards, job.run(range(number, number + 1)).memory)[:3]
        assert len(set(cards)) == 3
        assert planned.featured[0] in cards
        seats.update(enumerate(cards))
    for (_, card), count in seats.items():
        assert count / 900 == pytest.approx(1 / 3 if card in planned.featured else 2 / 3 / 7, abs=0.045)
    assert len(seats) == 3 * len(LIVELY)


def test_a_race_that_cannot_end_is_counted_and_keeps_its_winner():
    # Once the other racer has finished, Hare is alone in the lead for ever.
    planned = plan(300, ["Hare", "Blank"], track="mild", edition="2025")
    tally = simulate(planned).tally
    hare, blank = (tally.cards[planned.program.card_named(name)] for name in ("Hare", "Blank"))
    assert 0 < tally.endless.races == blank.first == tally.unfinished
    assert tally.finished.races == hare.first == 300 - blank.first == tally.lengths.total()
    case = race_as_case(planned, tally.endless.first)
    assert case.turns == FIRST_SUSPICION
    assert play(planned.program, case, with_steps=False).summary()["next"] == "Hare"


STUBBORN = """
    card Mule
      text en "I may refuse my main move."
      instead of my main move:
        may do nothing
    card Gambler
      text en "I only run when I draw the one lucky number."
      instead of my main move:
        draw lot from 1 to 60
        if lot = 1: move me 10
    card Giant
      text en "On a 6 my power works out too large a number."
      when my main roll is 6:
        move me (my space + 9999) * 9999 * 9999
"""


def test_a_race_that_a_player_drags_out_is_too_long_rather_than_endless():
    tally = simulate(plan(5, ["Mule", "Blank"], snippet=STUBBORN, policy="always", edition="2025")).tally
    assert (tally.too_long.races, tally.endless.races, tally.turns) == (5, 0, 5 * MOST_TURNS)


def test_bad_luck_is_no_stall():
    tally = simulate(plan(100, ["Gambler", "Blank"], snippet=STUBBORN, track="mild", edition="2025")).tally
    assert tally.unfinished == 0
    assert max(tally.lengths) > FIRST_SUSPICION


def test_a_race_past_a_limit_is_counted_and_the_others_go_on():
    planned = plan(200, ["Giant", "Blank"], snippet=STUBBORN)
    tally = simulate(planned).tally
    assert 0 < tally.past_a_limit.races == tally.unfinished < tally.races == 200
    assert [record.races for record in tally.cards.values()] == [200, 200]
    assert sum(record.first for record in tally.cards.values()) == tally.finished.races
    with pytest.raises(LimitReached):
        race_as_case(planned, tally.past_a_limit.first)


def test_another_seed_plays_other_races():
    assert records(plan(100, LIVELY, seed=1)) != records(plan(100, LIVELY, seed=2))


def test_the_order_in_which_the_pool_is_named_changes_nothing():
    assert records(plan(100, LIVELY)) == records(plan(100, LIVELY[::-1]))


@pytest.mark.slow
def test_an_interval_covers_the_true_rate_nineteen_times_in_twenty():
    # Two cards without powers, dealt to either seat, each win half of their races.
    twins = 'card Left\n  text en "No power."\ncard Right\n  text en "No power."\n'
    runs = [records(plan(200, ["Left", "Right"], snippet=twins, seed=seed))["Left"] for seed in range(200)]
    intervals = [rate(record.first, record.races) for record in runs]
    assert 180 <= sum(interval.low <= 0.5 <= interval.high for interval in intervals) <= 198
