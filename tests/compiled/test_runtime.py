"""The cache never changes an answer, and a limit is never passed in silence."""

import os
import random
import subprocess
import sys

import pytest
import wasmtime

from oracle.compiled import runtime
from oracle.compiled.module import compile_program
from oracle.compiled.reach import Scope
from oracle.compiled.turns import CompiledRace
from oracle.engine.cases import parse_case
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import LimitReached
from oracle.engine.layout import lay_out
from oracle.language.errors import BadInput
from oracle.search.batches import simulate
from oracle.search.plan import Plan
from tests.compiled.both import assert_engines_agree
from tests.support import ROOT, game

RACE = parse_case({"racers": [{"card": "Gunk"}, {"card": "Hare"}, {"card": "Blank"}], "start": True, "turns": 30})


def module_for(*cards):
    return compile_program(game(), Scope(frozenset(map(game().card_named, cards)), preset=frozenset()))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    game()
    monkeypatch.setenv("ORACLE_CACHE", str(tmp_path / "cache"))
    runtime._machine_code.cache_clear()
    return tmp_path / "cache"


def test_the_second_run_compiles_nothing(cache, monkeypatch):
    module_for("Gunk", "Hare").binary.prepare()
    runtime._machine_code.cache_clear()
    monkeypatch.setattr(wasmtime.Module, "__init__", lambda *arguments: pytest.fail("compiled again"))
    assert_engines_agree(game(), RACE, 1, module_for("Gunk", "Hare"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: own[: len(own) // 2],
        lambda own, other: b"",
        lambda own, other: own[:5000] + bytes(100 * [0xCC]) + own[5100:],
        lambda own, other: other,
    ],
    ids=["truncated", "empty", "overwritten", "another module's"],
)
def test_a_damaged_entry_is_made_again(cache, damage):
    module_for("Gunk").binary.prepare()
    (other,) = cache.iterdir()
    module_for("Gunk", "Hare").binary.prepare()
    (own,) = set(cache.iterdir()) - {other}
    sound = own.read_bytes()
    own.write_bytes(damage(sound, other.read_bytes()))
    runtime._machine_code.cache_clear()
    assert_engines_agree(game(), RACE, 1, module_for("Gunk", "Hare"))
    assert own.read_bytes() == sound


def test_code_that_wasmtime_refuses_is_made_again(cache, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(wasmtime.Module, "serialize", lambda module: b"from another version")
        module_for("Gunk", "Hare").binary.prepare()
    runtime._machine_code.cache_clear()
    assert_engines_agree(game(), RACE, 1, module_for("Gunk", "Hare"))


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file is in the way")
    assert_engines_agree(game(), RACE, 1, module_for("Gunk", "Hare"))


def test_the_same_rules_give_the_same_module_in_another_process():
    script = (
        "import sys; from oracle.compiled.module import compile_program as build;"
        "from oracle.language.loader import load; sys.stdout.buffer.write(build(load()).binary.wasm)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    built = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True, check=True)
    assert built.stdout == compile_program(game()).binary.wasm


def test_a_module_imports_nothing_so_any_host_can_run_it():
    assert module_for("Gunk").binary.prepare().imports == []


LIMITS = """
    card Giant
      text en "I work out a number that is too large."
      at the start of my turn:
        move me (my space + 9999) * 9999 * 9999
    card Drill
      text en "My chain is very deep, and always makes progress."
      remember my depth: 0 to (9999 * 9)
      when I trip or at the start of my turn:
        add 1 to my depth
        trip me
    card Mill
      text en "My chain is shallow and very wide."
      at the start of my turn:
        for each one in 1 to 500:
          for each other in 1 to 500: announce the wheel turns
      event the wheel turns
      when the wheel turns:
        do nothing
"""


@pytest.mark.parametrize(
    ("card", "reason"),
    [("Giant", "a number beyond 1,073,741,823"), ("Drill", "too deep"), ("Mill", "more than 100,000 powers")],
)
def test_a_turn_past_a_limit_has_no_outcome_and_spoils_no_other(card, reason):
    case = parse_case({"racers": [{"card": card, "at": 1}, {"card": "Blank", "at": 5}]})
    program = game(LIMITS)
    engine = CompiledRace(lay_out(program, case).race, RandomInputs(random.Random(1)))
    engine.resume()
    with pytest.raises(LimitReached, match=reason):
        engine.turn()
    engine.race.write(program.variable_named("active racer"), (), 1)
    engine.turn()
    assert engine.race.read(program.variable_named("space"), 1) > 5


def test_a_deep_chain_is_as_harmless_on_a_worker_thread():
    program = game(LIMITS)
    plan = Plan.of(program, 200, cards=(program.card_named("Drill"), program.card_named("Blank")))
    assert simulate(plan, workers=2).tally.past_a_limit.races == 200


def test_a_range_beyond_32_bits_is_refused_before_it_can_be_compiled():
    with pytest.raises(BadInput, match="more than 1,073,741,823"):
        game("""
            card Miser
              remember my hoard: 0 to (9999 * 9999 * 9999)
        """)
