"""Whole games: four races, with hands, points and winners carried from one to the next."""

from collections import Counter
from itertools import pairwise

from oracle.engine.race import Race
from oracle.search.batches import simulate
from oracle.search.job import Job, module_for
from tests.search.plans import plan, records

REPORTER = """
    rule "Who starts"
      text en "The first player of a race is written down."
      variable the starter: racer
      when before the first turn:
        set the starter to the active racer
"""


def races_of(planned, game):
    """How each race of one game ended."""
    job, memory, first = Job.of(planned), module_for(planned).memory, 4 * game
    for leg in range(4):
        image = job.run(range(first, first + leg + 1)).memory
        race = Race.new(
            planned.program, planned.table.schedule[leg], memory.values(memory.cards, image)[: planned.racers]
        )
        memory.update(race, image)
        yield race


def test_a_game_is_played_and_scored_by_its_rules():
    planned = plan(25, snippet=REPORTER, whole_games=True, racers=4, policy="random")
    variable, seats = planned.program.variable_named, range(4)
    games_won, bronze = Counter(), Counter()
    for game in range(25):
        races = list(races_of(planned, game))
        dealt = {card for race in races for card in race.cards}
        assert len(dealt) == 16
        assert {card for card in range(36) if races[-1].read(variable("was dealt"), card)} == dealt
        scores, held, winners = Counter(), Counter(), set()
        for race, gold, silver in zip(races, (3, 4, 4, 5), (1, 2, 2, 3), strict=True):
            scores[race.read(variable("winner"))] += gold
            scores[race.read(variable("runner-up"))] += silver
            winners.add(race.cards[race.read(variable("winner"))])
            for seat in seats:
                bronze[race.cards[seat]] += race.read(variable("bronze"), seat) - held[seat]
                held[seat] = race.read(variable("bronze"), seat)
        assert {card for card in range(36) if races[-1].read(variable("has won a race"), card)} == winners
        for earlier, later in pairwise(races):
            spaces = [earlier.read(variable("space"), seat) for seat in seats]
            assert spaces[later.read(variable("starter"))] == min(spaces)
        totals = [scores[seat] + held[seat] for seat in seats]
        games_won.update(race.cards[seat] for race in races for seat in seats if totals[seat] == max(totals))
    cards = simulate(planned).tally.cards
    assert Counter({card: record.games_won for card, record in cards.items()}) == games_won
    assert Counter({card: record.bronze for card, record in cards.items()}) == bronze


def test_the_tracks_alternate_within_a_game():
    chains = simulate(plan(50, whole_games=True, policy="random")).tally.chains
    assert [chain.track for chain in chains] == [chain.race % 2 for chain in chains]
    assert len(chains) == 5


def test_a_power_that_needs_an_earlier_race_works_only_in_games():
    pool = ["Twin", "Scoocher", "Romantic", "Heckler", "Legs", "Skipper", "Hare", "Lackey", *["Blank"] * 4]
    alone, in_games = (records(plan(3000, pool, racers=3, whole_games=whole))["Twin"] for whole in (False, True))
    assert in_games.first / in_games.races > alone.first / alone.races + 0.1
