"""A whole game goes as the rules say, and follows them when they change."""

from collections import Counter
from itertools import groupby, pairwise

import pytest

from oracle.engine.turns import Turn, spaces
from oracle.play import events
from oracle.play.journal import Journal
from oracle.play.moves import corrected_turns
from tests.play.tables import Scribe, mover, moves, plain_game, played, printed_game, seated
from tests.support import game

TABLES = [(2, True), (3, True), (4, True), (5, False), (6, True)]


def entries(count):
    return 2 if count <= 3 else 1


def seats_of(player, count):
    return range(player * entries(count), (player + 1) * entries(count))


@pytest.mark.parametrize(
    ("count", "rounds"),
    [
        (2, ["ABBAABBA", "BAABBAAB"]),
        (3, ["ABCCBA", "BCAACB", "CABBAC", "ABCCBA"]),
        (4, ["ABCDDCBA", "BCDAADCB"]),
        (6, ["ABCDEFFEDCBA", "BCDEFAAFEDCB"]),
    ],
)
def test_the_draft_snakes_from_the_winner_of_the_roll_off(count, rounds):
    _, _, scribe = printed_game(count, True)
    opening = scribe.log[: scribe.log.index(scribe.all(events.LaidOut)[0])]
    rolls = scribe.told(" rolls ")[: len(opening)]
    picks = [player for player, _ in scribe.told(" takes ")]
    assert "".join("ABCDEF"[(player - picks[0]) % count] for player in picks) == "".join(rounds)
    assert dict(rolls[:count])[picks[0]] == max(roll for _, roll in rolls[:count])
    assert [len(offer.cards) for offer in scribe.all(events.LaidOut)] == list(map(len, rounds))


@pytest.mark.parametrize(("count", "draft"), TABLES)
def test_each_card_runs_once_for_the_player_who_got_it(count, draft):
    setup, result, scribe = printed_game(count, draft)
    run = [(seat // entries(count), card) for race in scribe.settled() for seat, card in enumerate(race.cards)]
    assert len({card for _, card in run}) == len(run) == 4 * count * (2 if count <= 3 else 1)
    assert [each.track for each in result.races] == ["mild", "wild", "mild", "wild"]
    if draft:
        assert set(run) == set(scribe.told(" takes "))
    dealt = setup.program.variable_named("was dealt")
    assert {card for card in range(36) if scribe.settled()[0].read(dealt, card)} == {card for _, card in run}


@pytest.mark.parametrize(("count", "draft"), TABLES)
def test_the_score_is_gold_silver_and_bronze(count, draft):
    setup, result, scribe = printed_game(count, draft)
    variable, prizes, champions = setup.program.variable_named, Counter(), set()
    for each, race, gold, silver in zip(result.races, scribe.settled(), (3, 4, 4, 5), (1, 2, 2, 3), strict=True):
        prizes[race.read(variable("winner")) // entries(count)] += gold
        prizes[race.read(variable("runner-up")) // entries(count)] += silver
        bronze = [sum(race.read(variable("bronze"), seat) for seat in seats_of(at, count)) for at in range(count)]
        assert each.scores == tuple(prizes[player] + bronze[player] for player in range(count))
        champions.add(race.cards[race.read(variable("winner"))])
        assert {card for card in range(36) if race.read(variable("has won a race"), card)} == champions
    final = result.races[-1].scores
    assert final == tuple(map(sum, zip(*(each.points for each in result.races), strict=True)))
    assert result.winners == tuple(player for player in range(count) if final[player] == max(final))


@pytest.mark.parametrize(("count", "draft"), TABLES)
def test_the_hindmost_starts_the_next_race(count, draft):
    _, result, scribe = printed_game(count, draft)
    for earlier, later in zip(scribe.settled(), result.races[1:], strict=False):
        ranks = [min(spaces(earlier)[at] for at in seats_of(each, count)) for each in range(count)]
        assert ranks[later.starter] == min(ranks)
    assert [mover(turns[0]) // entries(count) for turns in scribe.races()] == [each.starter for each in result.races]


def test_of_two_the_lower_scorer_starts_in_the_english_editions():
    result, _ = played(seated(game(edition="2025"), 2, seed=2))
    assert all(earlier.points[later.starter] == min(earlier.points) for earlier, later in pairwise(result.races))


def test_the_first_to_be_eliminated_starts_the_next_race(tmp_path):
    cull = """
rule "Cull"
  before the first turn:
    let second be the racer after the active racer
    eliminate the racer after second
    eliminate second
"""
    result, _ = played(seated(plain_game(tmp_path, extra=cull), 5))
    assert all(later.starter == (earlier.starter + 2) % 5 for earlier, later in pairwise(result.races))


def players_turns(scribe):
    """For each race, the racers of each player's turn until somebody finishes."""
    for turns in scribe.races():
        early = [mover(turn) for turn in turns if turn.race.read(turn.race.program.variable_named("winner")) < 0]
        yield [list(racers) for _, racers in groupby(early, key=lambda racer: racer // 2)][:-1]


@pytest.mark.parametrize("count", [2, 3])
def test_in_doubles_a_player_plays_both_racers_in_either_order(count, tmp_path):
    _, scribe = played(seated(plain_game(tmp_path), count))
    for turns in players_turns(scribe):
        assert all(later[0] // 2 == (earlier[0] // 2 + 1) % count for earlier, later in pairwise(turns))
        opening = 2 if count == 2 else 0
        assert [len(set(turn)) for turn in turns] == [1] * opening + [2] * (len(turns) - opening)
        assert {turn[0] % 2 for turn in turns} == {0, 1}


def test_in_the_2026_edition_the_order_of_team_mates_is_fixed(tmp_path):
    _, scribe = played(seated(plain_game(tmp_path, edition="2026"), 3))
    assert {tuple(racer % 2 for racer in turn) for turns in players_turns(scribe) for turn in turns} == {(0, 1)}
    assert scribe.all(events.RacerPick) == []


STANDSTILL = 'rule "Standstill"\n  modify the main move of a racer: set it to 0\n'


def test_a_race_that_nobody_can_finish_is_called_off_and_a_tie_is_a_shared_win(tmp_path):
    result, _ = played(seated(plain_game(tmp_path, extra=STANDSTILL), 3))
    assert [(each.called_off, each.points) for each in result.races] == [(True, (0, 0, 0))] * 4
    assert result.winners == (0, 1, 2)


def test_the_numbers_come_from_the_rules(tmp_path):
    changes = [
        ("races in a game: 4", "races in a game: 3"),
        ("if leg is odd then 1 else 2", "if leg = 3 then 1 else 2"),
        ("if players <= 3 then 2 else 1", "1"),
        ("if lap is even then step else players - 1 - step", "step"),
        ("shared win: yes", "shared win: no"),
    ]
    result, scribe = played(seated(plain_game(tmp_path, changes, STANDSTILL), 3, draft=True))
    assert [(each.track, len(each.racers)) for each in result.races] == [("wild", 3)] * 2 + [("mild", 3)]
    picks = [player for player, _ in scribe.told(" takes ")]
    assert [(player - picks[0]) % 3 for player in picks] == [0, 1, 2, 0, 1, 2, 1, 2, 0]
    assert len(result.winners) == 1


def test_tracks_take_turns_where_the_rules_name_none(tmp_path):
    program = plain_game(tmp_path, [("define the track of race", "define the road of race")])
    assert [track.name for track in seated(program, 4).table.schedule] == ["mild", "wild"] * 2


@pytest.mark.parametrize("share", [0, 0.1, 0.6])
def test_a_game_goes_on_from_any_part_of_its_journal(share):
    setup, result, scribe = printed_game(3, True)
    history, done = scribe.journal.history, int(share * len(scribe.journal.history))
    again, resumed = played(setup, Journal(history[:done], history[done].moves[:-1]))
    assert (again, moves(resumed.journal)) == (result, moves(scribe.journal))
    assert len(resumed.log) < len(scribe.log)


def test_the_turns_that_other_rules_would_play_otherwise_are_counted(tmp_path):
    setup = seated(plain_game(tmp_path, extra=""), 4)
    history = played(setup)[1].journal.history[:20]
    assert corrected_turns(setup.table, history) == 0
    history[9].race.write(setup.program.variable_named("space"), (0,), 25)
    assert corrected_turns(setup.table, history) == 2


def test_undo_goes_back_one_turn_at_a_time_and_is_no_reroll():
    class Regretful(Scribe):
        def pause(self, turn, race, due):
            super().pause(turn, race, due)
            if len(self.all(Turn)) in (10, 11):
                self.journal.undo()

    setup, _, straight = printed_game(5, False)
    _, scribe = played(setup, host=Regretful)
    states = [turn.race.state for turn in straight.all(Turn)]
    assert [turn.race.state for turn in scribe.all(Turn)] == [*states[:10], states[8], *states[7:]]
    assert moves(scribe.journal) == moves(straight.journal)
