"""The three other games: their cases hold on both engines, and every rule of a source has one."""

import json
import random
import re
from functools import cache

import pytest

from oracle.engine.cases import Case, Entrant, read_cases
from oracle.engine.outcome import play
from oracle.language.loader import load
from tests.compiled.both import assert_engines_agree
from tests.support import ROOT, oracle

SOURCE_LANGUAGE = {"office-tower": "fr", "jerrycan-race": "fr", "biathlon": "de"}


@cache
def rules(game, edition=None, readings=()):
    return load(game, edition, dict(readings))


def cases_of(game):
    return ROOT / "rules" / game / "cases" / "rules.json"


RUNS = [
    pytest.param(game, case, edition, id=f"{game}-{case.id}-{edition}")
    for game in SOURCE_LANGUAGE
    for case in read_cases(cases_of(game))
    for edition in case.editions or [None]
]


@pytest.mark.parametrize(("game", "case", "edition"), RUNS)
def test_a_case_holds_on_both_engines(game, case, edition):
    program = rules(game, edition, case.readings)
    assert case.expect
    assert play(program, case).differences() == {}
    assert_engines_agree(program, case)


@pytest.mark.parametrize("game", SOURCE_LANGUAGE)
def test_every_rule_of_the_source_is_numbered_and_cited_by_a_case(game):
    whys = [case["why"].partition(":")[0] for case in json.loads(cases_of(game).read_text(encoding="utf-8"))]
    cited = {number for why in whys for number in re.findall(r"\d+\.\d+", why)}
    stated = {rule.number for rule in rules(game).rules if SOURCE_LANGUAGE[game] in rule.basis}
    assert len(stated) >= 7
    assert stated <= cited <= {rule.number for rule in rules(game).rules}


@pytest.mark.parametrize("game", SOURCE_LANGUAGE)
def test_what_a_game_assumes_is_in_one_file(game):
    program = rules(game)
    everything = (*program.rules, *program.cards, *(track.rule for track in program.tracks))
    own = {rule.place.path for rule in everything if "assumed" in rule.basis and game in rule.place.path}
    assert own == {str(ROOT / "rules" / game / "assumed.rules")}


@pytest.mark.parametrize(
    ("game", "edition", "readings"),
    [
        ("office-tower", None, ()),
        ("jerrycan-race", None, (("players", "2"),)),
        ("jerrycan-race", None, (("players", "5"),)),
        ("biathlon", "easy", (("competition", "on"),)),
        ("biathlon", "medium", ()),
        ("biathlon", "hard", ()),
    ],
)
def test_whole_races_run_alike_on_both_engines(game, edition, readings):
    program = rules(game, edition, readings)
    for seed in range(4):
        chance = random.Random(seed)
        cards = chance.sample(program.cards, chance.choice(program.seats[:4]))
        racers = tuple(Entrant(card.name, 0) for card in cards)
        case = Case("race", racers, chance.choice(program.tracks).name, turns=400, start=True)
        *_, (_, _, _, (_, is_over)) = assert_engines_agree(program, case, seed)
        assert is_over


def test_a_case_gets_the_readings_that_it_names(tmp_path):
    (case,) = (each for each in read_cases(cases_of("biathlon")) if each.id == "five-laps")
    (path := tmp_path / "case.json").write_text(json.dumps(case.to_json()))
    assert oracle("test", path, "--game", "biathlon").out.strip() == "1 passed, 0 failed"
    refused = oracle("ask", "--case", path, "--game", "biathlon")
    assert (refused.code, "it needs `--reading competition=on`" in refused.err) == (2, True)
