import csv
import json
import os
import shlex
from xml.etree import ElementTree

import pytest

from tests.support import EXAMPLES, ROOT, oracle, write

POOL = "Banana,Scoocher,Huge Baby,Sisyphus,Legs"
GOOSE = ROOT / "tests" / "games" / "goose"
QUICK = ("simulate", "--races", 400, "--cards", POOL)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_json_has_the_counts_of_the_interface():
    run = oracle(*QUICK, "--racers", 3, "--track", "mild", "--seed", 9, "--json")
    result = run.json
    assert (run.code, run.err) == (0, "")
    assert (result["races"], result["unfinished"], result["policy"], result["tracks"]) == (
        400,
        0,
        "lookahead",
        ["mild"],
    )
    assert result["turns"] == round(400 * result["length"]["mean"])
    assert result["seconds"] > 0
    cards = {card["card"]: card for card in result["cards"]}
    assert set(cards) == set(POOL.split(","))
    assert [sum(card[key] for card in cards.values()) for key in ("races", "first", "second")] == [1200, 400, 400]
    assert [name for name, card in cards.items() if card["bronze"]] == ["Sisyphus"]
    for card in cards.values():
        for key, (low, high) in card["intervals"].items():
            assert low <= card[key] / card["races"] <= high
    assert result["cuts"][0]["rule"] == "Scoocher"
    assert result["cuts"][0]["races"] == result["races_with_a_cut"] > 0


def test_one_seed_gives_one_output_for_any_number_of_workers():
    one, three = (oracle(*QUICK, "--workers", count, "--json").json | {"seconds": 0} for count in (1, 3))
    assert one == three


def test_the_text_names_the_policy_and_shows_the_same_figures():
    result, text = oracle(*QUICK, "--policy", "never", "--json").json, oracle(*QUICK, "--policy", "never").out
    best, chain = result["cards"][0], result["longest_chains"][0]
    assert "Policy never:" in text
    assert f"1 {best['card']} 400 {best['first'] / 4:.1f} (" in " ".join(text.split())
    assert f"The loop rule cut in {result['races_with_a_cut']} races" in text
    assert f"{chain['length']} in turn {chain['turn']} of race {chain['race']}" in text
    assert "Every race ended." in text


def test_cards_and_tracks_go_by_their_french_names_too():
    text = oracle("simulate", "--races", 9, "--cards", "banane, gros bebe", "--track", "galère", "--lang", "fr").out
    assert "2 racers, on Galère" in text
    assert "Gros Bébé" in text


def test_races_that_cannot_end_are_reported():
    arguments = ("simulate", "--races", 100, "--cards", "Hare,Blank", "--edition", "2025")
    result = oracle(*arguments, "--json").json
    assert 0 < result["cannot_end"] == result["unfinished"]
    assert f"{result['cannot_end']} races ({result['cannot_end']}.00%) could not end" in oracle(*arguments).out


def test_a_new_card_runs_in_every_race_and_is_ranked():
    arguments = (*QUICK, "--racers", 3, "--with", EXAMPLES / "second-wind.rules")
    (new,) = (card for card in oracle(*arguments, "--json").json["cards"] if card["new"])
    assert (new["card"], new["races"]) == ("Second Wind", 400)
    assert f"Second Wind comes first in {new['first'] / 400:.1%} of its races: rank {new['rank']} of 6" in (
        oracle(*arguments).out
    )


def test_the_cards_of_an_expansion_share_the_line_ups_even_when_imported(tmp_path):
    write(tmp_path / "two.rules", "card One\n  modify my main move: +1\ncard Two\n  modify my main move: +2\n")
    index = write(tmp_path / "index.rules", 'import "two.rules"\n')
    cards = oracle(*QUICK, "--racers", 2, "--with", index, "--json").json["cards"]
    new = {card["card"]: card["races"] for card in cards if card["new"]}
    assert set(new) == {"One", "Two"}
    assert sum(new.values()) >= 400


def test_the_manual_shows_what_the_command_prints(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "simulate.md").read_text(encoding="utf-8")
    command, *shown, _timing = page.split("```console\n$ oracle ")[1].split("```")[0].splitlines()
    assert oracle(*shlex.split(command)).out.splitlines()[:-1] == shown


def test_whole_games_add_a_column():
    arguments = ("simulate", "--games", 30, "--racers", 4, "--policy", "random")
    result = oracle(*arguments, "--json").json
    assert (result["games"], result["races"]) == (30, 120)
    assert sum(card["games_won"] for card in result["cards"]) >= 4 * 30
    assert "Games won %" in oracle(*arguments).out


def test_the_spreadsheet_holds_the_figures_of_the_json(tmp_path):
    path = tmp_path / "rates.csv"
    cards = oracle(*QUICK, "--json", "--csv", path).json["cards"]
    for row, card in zip(table(path), cards, strict=True):
        assert [row[key] for key in ("card", "races", "first", "second", "bronze")] == [
            str(card[key]) for key in ("card", "races", "first", "second", "bronze")
        ]
        assert [float(row["first_low"]), float(row["first_high"])] == pytest.approx(
            card["intervals"]["first"], abs=1e-6
        )
    assert os.listdir(tmp_path) == ["rates.csv"]


@pytest.mark.parametrize(("suffix", "opening"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")])
def test_a_chart_comes_in_the_format_of_its_name_and_is_the_same_each_time(tmp_path, suffix, opening):
    paths = [tmp_path / f"{name}.{suffix}" for name in ("one", "other")]
    assert [oracle(*QUICK, "--plot", path).code for path in paths] == [0, 0]
    assert paths[0].read_bytes().startswith(opening)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_a_name_stays_text_everywhere(tmp_path):
    name = "=1+1;@x $a^$ <b>[red]\x1b[2J"
    card = write(tmp_path / "odd.rules", f'card Odd\n  name fr "{name}"\n  text en "No power."\n')
    run = oracle(*QUICK, "--with", card, "--lang", "fr", "--csv", tmp_path / "t.csv", "--plot", tmp_path / "c.svg")
    shown = name.replace("\x1b", "?")
    assert f"{shown} (new)" in run.out
    assert f"{shown} (new)" in ElementTree.parse(tmp_path / "c.svg").getroot().itertext()
    assert "'=1+1;'@x $a^$ <b>[red]?[2J" in [row["card"] for row in table(tmp_path / "t.csv")]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    path = write(tmp_path / "rates.csv", "an older table")
    monkeypatch.setattr(type(path), "replace", full)
    run = oracle(*QUICK, "--csv", path, "--force")
    assert (run.code, path.read_text(), os.listdir(tmp_path)) == (2, "an older table", ["rates.csv"])
    assert "cannot be written: No space left" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--races", 0), "runs from 1 to"),
        (("--races", 10**10), "runs from 1 to"),
        (("--games", -1), "number of games"),
        (("--races", 5, "--games", 5), "not both"),
        (("--draft",), "go with --games"),
        (("--games", 5, "--players", 7), "2 to 6 players, not 7"),
        (("--games", 5, "--players", 3, "--racers", 3), "not both"),
        (("--racers", 7), "2 to 6 racers, not 7"),
        (("--cards", "Banana,Bannana"), "did you mean `Banana`"),
        (("--cards", "Banana,Banane,Gunk"), "Banana is in the pool twice"),
        (("--cards", ""), "the pool has 0"),
        (("--cards", "Banana,Gunk", "--racers", 3), "3 racers need 3 cards"),
        (("--cards", POOL, "--games", 1), "for 3 players needs 12 cards"),
        (("--track", "mid"), "did you mean `mild`"),
        (("--policy", "clever"), "no policy `clever`"),
        (("--workers", 0), "number of workers"),
        (("--scheduler", "nonsense://"), "no Dask scheduler"),
        (("--scheduler", ""), "needs an address"),
        (("--plot", "chart.doc"), "ends in one of .png"),
        (("--csv", "missing/rates.csv"), "there is no folder"),
        (("--csv", "."), "not a plain file"),
        (("--csv", "card.rules"), "cannot take the place"),
        (("--csv", "both.svg", "--plot", "both.svg"), "the same file"),
    ],
)
def test_bad_input_is_refused(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    run = oracle("simulate", *arguments)
    assert (run.code, run.out, os.listdir(tmp_path)) == (2, "", [])
    assert message in run.err


def test_the_report_has_only_what_the_game_has():
    cars = oracle("simulate", "--game", "jerrycan-race", "--races", 20, "--policy", "random").out
    assert "First %" in cars and "Second %" not in cars and "Bronze" not in cars
    tower = oracle("simulate", "--game", "office-tower", "--games", 50, "--policy", "random").out
    assert "50 games of 4 races" in tower and "Second %" in tower and "Bronze" in tower
    assert "The cap cut in" in tower and "loop rule" not in tower


def test_a_series_that_differs_for_so_many_players_is_followed():
    run = oracle("simulate", "--game", "office-tower", "--games", 10, "--racers", 2)
    assert "10 games of 2 races, 2 players who draft, 4 racers, on office, seed 0" in run.out


@pytest.mark.parametrize("count", [("--races", 100, "--racers", 2), ("--games", 100, "--players", 2)])
def test_the_goose_sticks_in_the_well_and_the_prison(count, tmp_path):
    stuck = oracle("simulate", "--game", GOOSE, *count, "--json").json["stuck"]
    file = write(tmp_path / "stuck.json", json.dumps(stuck["case"]))
    (answer,) = oracle("ask", "--game", GOOSE, "--case", file, "--json").json
    assert list(answer["at"]) == stuck["cards"] and sorted(answer["at"].values()) == [31, 52]


def test_the_seats_of_the_goose_have_their_exact_shares_with_no_cards():
    result = oracle("simulate", "--game", GOOSE, "--races", 40_000, "--racers", 2, "--json").json
    shares = [count / 40_000 for count in (*(seat["first"] for seat in result["seats"]), result["cannot_end"])]
    assert shares == pytest.approx([0.394, 0.380, 0.226], abs=0.007)


def test_a_card_that_needs_an_earlier_race_is_marked_in_single_races():
    def marked(*count):
        cards = oracle("simulate", *count, "--policy", "random", "--json").json["cards"]
        return [card["card"] for card in cards if card["needs_earlier_races"]]

    assert (marked("--races", 200), marked("--games", 50)) == (["Twin"], [])


def test_teams_are_kept_in_single_races_and_players_are_reported():
    arguments = ("--game", "biathlon", "--reading", "team=2", "--races", 10, "--racers", 6, "--policy", "random")
    players = oracle("simulate", *arguments, "--json").json["players"]
    assert [player["player"] for player in players] == [1, 2, 3] and sum(each["first"] for each in players) == 10
