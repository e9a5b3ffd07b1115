"""One text for the whole game: both engines play the same games from it, and each of its settings counts."""

from dataclasses import replace

import pytest

from oracle.engine import series
from oracle.engine.outcome import play
from oracle.language.errors import BadInput
from oracle.language.loader import load
from oracle.search.batches import simulate
from oracle.search.plan import Plan
from oracle.search.replay import game_played, race_as_case

TABLES = [
    *(("magical-athlete", "fr", {}, players, players % 2 == 0) for players in range(2, 7)),
    ("magical-athlete", "fr", {"doubles": "on"}, 3, True),
    ("magical-athlete", "2025", {}, 2, False),
    ("magical-athlete", "2026", {}, 3, False),
    ("office-tower", None, {}, 2, False),
    ("office-tower", None, {}, 4, False),
    ("jerrycan-race", None, {}, None, False),
    ("biathlon", None, {"team": "2"}, 2, False),
]


def games(program, count=1, **options):
    return Plan.of(program, count, whole_games=True, policy="random", **options)


@pytest.mark.parametrize(("name", "edition", "readings", "players", "drafts"), TABLES)
def test_the_interpreter_plays_the_compiled_engines_games_to_the_same_state(name, edition, readings, players, drafts):
    plan = games(load(name, edition, readings), 2, racers=players, drafts=drafts)
    points = [0] * plan.table.players
    for last in range(plan.game_length - 1, plan.races, plan.game_length):
        played = list(game_played(plan, last))
        assert len(played) == plan.game_length
        for tape, race in played:
            assert (race.state, race.cards, race.track) == (tape.ending.state, tape.ending.cards, tape.ending.track)
        assert series.winners(race)
        points = [before + now for before, now in zip(points, series.totals(race), strict=True)]
    tally = simulate(plan).tally
    assert points == [tally.players[at].points if at in tally.players else 0 for at in range(plan.table.players)]


@pytest.mark.parametrize("players", [2, 5])
def test_a_later_race_of_a_game_replays_as_a_case(players):
    plan = games(load(), racers=players)
    *_, (tape, _) = game_played(plan, 2)
    case = race_as_case(plan, 2)
    assert case.state["race number"] == 3
    space = plan.program.variable_named("space")
    ended = {name: tape.ending.read(space, seat) for seat, name in enumerate(tape.ending.names())}
    assert play(plan.program, case).summary()["at"] == {name: None if at < 0 else at for name, at in ended.items()}


def with_rule(tmp_path, text, game="magical-athlete"):
    (tmp_path / "house.rules").write_text(text, encoding="utf-8")
    return load(game, extra=[tmp_path / "house.rules"])


def test_a_draft_that_leaves_a_player_short_is_refused_in_the_rules_own_words(tmp_path):
    slots = "(step: number) of lap (lap: number) in round (round: number) for (players: number) players"
    text = f'rule "Recruiting"\n  for this game\n  define the drafter at {slots}: 0\n'
    with pytest.raises(BadInput, match=r"Player \d gets (0|12) cards, and not 4"):
        simulate(games(with_rule(tmp_path, text, "office-tower"), racers=3))


def test_three_players_run_one_racer_each_unless_they_choose_doubles():
    sizes = [games(load(*rules), racers=3).racers for rules in [(), ("magical-athlete", "2025")]]
    assert [*sizes, games(load(readings={"doubles": "on"}), racers=3).racers] == [3, 6, 6]


def test_in_a_mass_start_with_teams_the_players_take_turns():
    plan = games(load("biathlon", None, {"team": "2"}), racers=3)
    case = race_as_case(plan, 0)
    owners = {racer.card: racer.memory["owner"] for racer in case.racers}
    order = [case.racers[0].card, *(play(plan.program, replace(case, turns=n)).summary()["next"] for n in range(1, 6))]
    assert [owners[name] for name in order] == [1, 2, 3, 1, 2, 3]


BARE = """import "bare"
game Ladders
  seats 2 to 8
rule "A turn"
  define the finish line: 20
  policy turn: play a turn
  action play a turn:
    let pawn be the active racer
    roll steps
    add steps to pawn's space
    if pawn has finished: crown pawn
    set the active racer to the racer after pawn
"""


def bare_game(tmp_path, more=""):
    (tmp_path / "game.rules").write_text(BARE + more, encoding="utf-8")
    return load(str(tmp_path))


def test_a_game_with_no_series_no_track_and_no_cards_is_one_race_of_blanks(tmp_path):
    tally = simulate(games(bare_game(tmp_path), 300, racers=3)).tally
    assert tally.finished.races == sum(player.games_won for player in tally.players.values()) == 300
    assert tally.seats[0] > tally.seats[2]


def test_a_side_with_several_pawns_is_ranked_as_one(tmp_path):
    program = bare_game(tmp_path, "  define the entries for (players: number) players: 4\n")
    assert series.table_sizes(program) == [2]
    tally = simulate(games(program, 200)).tally
    assert [player.first for player in tally.players.values()] == [each.games_won for each in tally.players.values()]
    assert (len(tally.players), tally.cards[-1].races) == (2, 1600)


def test_points_add_up_over_races_whose_score_keeps_nothing(tmp_path):
    tally = simulate(games(bare_game(tmp_path, "  define the races in a game: 3\n"), 50, racers=2)).tally
    assert sum(player.points for player in tally.players.values()) == 150


def test_a_setting_of_the_wrong_type_is_named_where_it_is_written(tmp_path):
    with pytest.raises(BadInput, match="has to be a number") as refusal:
        bare_game(tmp_path, "  define the races in a game: yes\n")
    assert "game.rules" in str(refusal.value)


def test_a_games_own_wordings_do_not_collide_with_those_of_the_series(tmp_path):
    own = "  variable the leg: truth\n  kind pile: high, low\n  define the race number: 7\n  action deal: do nothing\n"
    assert simulate(games(bare_game(tmp_path, own), 5)).tally.finished.races == 5
