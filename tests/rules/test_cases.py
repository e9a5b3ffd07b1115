"""Every case that ships with the rules comes out as it expects, under each edition that it lists."""

from functools import cache

import pytest

from oracle.engine.cases import read_cases
from oracle.engine.outcome import play
from oracle.language.loader import load
from tests.support import COOKBOOK, EDITIONS, EXAMPLES, ROOT

GAME_CASES = sorted((ROOT / "rules" / "magical-athlete" / "cases").glob("*.json"))


@cache
def _program(edition, *extra):
    return load(edition=edition, extra=extra)


def _runs(files):
    cases = [case for file in files for case in read_cases(file)]
    return [
        pytest.param(case, edition, id=f"{case.id}-{edition}")
        for case in cases
        for edition in case.editions or EDITIONS
    ]


@pytest.mark.parametrize(("case", "edition"), _runs(GAME_CASES))
def test_a_case_of_the_game(case, edition):
    assert case.expect
    assert play(_program(edition), case).differences() == {}


@pytest.mark.parametrize(("case", "edition"), _runs([EXAMPLES / "cases.json"]))
def test_a_case_of_the_example_cards(case, edition):
    assert case.expect
    assert play(_program(edition, EXAMPLES), case).differences() == {}


@pytest.mark.parametrize(("case", "edition"), _runs(sorted(COOKBOOK.glob("*.json"))))
def test_a_case_of_the_cookbook(case, edition):
    assert case.expect
    assert play(_program(edition, COOKBOOK), case).differences() == {}


def test_each_recipe_of_the_cookbook_has_cases():
    assert {file.stem for file in COOKBOOK.glob("*.rules")} == {file.stem for file in COOKBOOK.glob("*.json")}


def test_each_printed_card_runs_in_a_case():
    program = _program("fr")
    cases = [case for file in GAME_CASES for case in read_cases(file)]
    assert len(program.cards) == 36
    assert {card.name for card in program.cards} <= {racer.card for case in cases for racer in case.racers}
