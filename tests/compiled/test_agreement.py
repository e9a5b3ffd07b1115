"""The compiled engine does what the interpreter does."""

import random
import shutil
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oracle.compiled.module import compile_program
from oracle.compiled.reach import Reach, Scope
from oracle.engine.cases import read_cases
from oracle.language.loader import load
from oracle.search import strategies
from tests.compiled.both import assert_engines_agree
from tests.compiled.generated import NAMES, expansions, write_cards
from tests.support import COOKBOOK, EDITIONS, EXAMPLES, ROOT, game, write

FOLDERS = (ROOT / "rules" / "magical-athlete" / "cases", EXAMPLES, COOKBOOK)
CASES = [
    case for path in sorted(file for folder in FOLDERS for file in folder.glob("*.json")) for case in read_cases(path)
]
SEEDS = st.integers(0, 2**32)
READINGS = (("conditions", "latched"), ("bronze", "unlimited"), ("negative-move", "backwards"))
VARIANTS = [*((edition, ()) for edition in EDITIONS), ("2025", READINGS)]


@cache
def with_examples(edition, readings=()):
    return load(edition=edition, readings=dict(readings), extra=[EXAMPLES, COOKBOOK])


@pytest.mark.parametrize("edition", EDITIONS)
def test_every_case_runs_alike(edition):
    cases = [case for case in CASES if edition in (case.editions or EDITIONS)]
    assert len(cases) > 100
    for case in cases:
        assert_engines_agree(with_examples(edition), case)


@pytest.mark.slow
@pytest.mark.parametrize(("edition", "readings"), VARIANTS)
@settings(max_examples=5 * settings().max_examples)
@given(data=st.data(), seed=SEEDS)
def test_positions_run_alike(edition, readings, data, seed):
    program = with_examples(edition, readings)
    assert_engines_agree(program, data.draw(strategies.positions(program)), seed)


@pytest.mark.slow
@pytest.mark.parametrize(("edition", "readings"), VARIANTS)
@given(data=st.data(), seed=SEEDS)
def test_whole_races_run_alike(edition, readings, data, seed):
    program = with_examples(edition, readings)
    assert_engines_agree(program, data.draw(strategies.starts(program, turns=80)), seed)


@pytest.mark.slow
@pytest.mark.parametrize(("edition", "readings"), VARIANTS)
@settings(max_examples=settings().max_examples // 13)
@given(cards=expansions(), data=st.data(), seed=SEEDS)
def test_generated_cards_run_alike(tmp_path_factory, edition, readings, cards, data, seed):
    path = tmp_path_factory.mktemp("cards") / "generated.rules"
    path.write_text(cards, encoding="utf-8")
    program = load(edition=edition, readings=dict(readings), extra=[path])
    for name in NAMES:
        pool = [*map(program.card_named, [*NAMES, "Scoocher", "Huge Baby", "Suckerfish", "Copycat", "Leaptoad"])]
        line_ups = strategies.line_ups(program, [program.card_named(name)], pool)
        for cases in (strategies.starts(program, line_ups, turns=15), strategies.positions(program, line_ups)):
            assert_engines_agree(program, data.draw(cases), seed)


@settings(max_examples=settings().max_examples // 5)
@given(data=st.data(), seed=SEEDS)
def test_a_module_for_one_line_up_runs_alike(data, seed):
    program = game()
    case = data.draw(strategies.starts(program, turns=80))
    scope = Scope(
        cards=frozenset(program.card_named(racer.card) for racer in case.racers),
        seats=len(case.racers),
        tracks=(program.tracks.index(program.track_named(case.track)),),
        preset=frozenset(),
    )
    assert_engines_agree(program, case, seed, compile_program(program, scope))


@pytest.mark.parametrize(("borrower", "is_narrow"), [("Copycat", True), ("Egg", False), ("Twin", False)])
def test_a_module_leaves_out_only_powers_that_cannot_be_borrowed(borrower, is_narrow):
    program = game()
    reach = Reach(program, Scope(frozenset({program.card_named(borrower)}), preset=frozenset()))
    assert (len(reach.reactions) < len(program.reactions)) is is_narrow


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "skip_repeats"), [("1 to 1", "yes"), ("2 to 7", "no"), ("8 to 16", "yes")])
def test_games_of_other_sizes_and_policies_run_alike(tmp_path, seats, skip_repeats):
    """Beyond seven seats a row of racers no longer fits a vector, so other code is made."""
    folder = shutil.copytree(game().folder, tmp_path / "game")
    for name, old, new in (
        ("game", "seats 2 to 6", f"seats {seats}"),
        ("chains", "repeats: yes", f"repeats: {skip_repeats}"),
    ):
        text = (folder / f"{name}.rules").read_text(encoding="utf-8")
        assert old in text
        write(folder / f"{name}.rules", text.replace(old, new))
    program = load(str(folder), extra=[write(tmp_path / "generated.rules", write_cards(random.Random(seats)))])

    @settings(max_examples=settings().max_examples // 3)
    @given(strategies.starts(program, turns=40), SEEDS)
    def races_run_alike(case, seed):
        assert_engines_agree(program, case, seed)

    races_run_alike()
