"""Constructs that the compiler treats specially, and that generated cards seldom reach."""

import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.compiled.module import compile_program
from oracle.compiled.reach import Scope
from oracle.engine.cases import parse_case
from oracle.language.loader import load
from oracle.search import strategies
from tests.compiled.both import assert_engines_agree
from tests.support import ROOT, game, write

FILTERS = [
    "their space + their bronze > my space",
    "their space - my space < 2 - their bronze",
    "their space * 3 = my space + their space",
    "their space * 9999 > my space * 9999",
    "their space < (my space - 10) * 9999",
    "their space divided by 4 = my space divided by 4",
    "they are tripped or they are me",
    "they are not tripped and they are not the active racer",
    "(they are tripped) = (their space > 9)",
    "the arrow on their space != 0",
    "their card is this card or my memo of them > 0",
    "the racer after them is ahead of them",
    "the number of (the racers behind them) = 1",
    "(if they are alone then their space else 0) > 5",
]
NUMBERS = [
    "the total (their bronze * 9999 * 99) among the racers - my space * 9999",
    "(my space - 17) divided by 5",
    "the highest (0 - their space) among the other racers on my space",
    "the seats from the winner to me + the seats from me to (the racer after me)",
    "the number of (the racers except nobody) + the arrow on (my space * 3 - 20)",
]
PROBE = "\n".join(
    [
        "card Probe",
        "  remember my memo of (rival: racer): 0 to 1",
        "  remember my finding (line: 0 to 20): racers",
        "  remember my figure (line: 0 to 20): (-9999 * 9999) to (9999 * 9999)",
        "  event (runner: racer) is probed (depth: number)",
        "  when a racer stops, even off the track:",
        "    set my memo of that racer to 1",
        *(f"    set my finding {at} to everyone in the race where {test}" for at, test in enumerate(FILTERS)),
        *(f"    set my figure {at} to {number}" for at, number in enumerate(NUMBERS)),
        "    announce:",
        "      let depth be my space - the spot",
        "      that racer is probed depth",
        "      if depth > 0: me is probed 1",
        "  when a racer is probed a number:",
        "    set my figure 20 to my figure 20 * 2 - (my figure 20 divided by 100) * 200 + that racer's space",
        "",
    ]
)


@given(data=st.data(), seed=st.integers(0, 2**32))
def test_filters_folds_and_moments_run_alike(data, seed):
    program = game(PROBE)
    line_ups = strategies.line_ups(program, [program.card_named("Probe")])
    assert_engines_agree(program, replace(data.draw(strategies.positions(program, line_ups)), turns=3), seed)


@pytest.mark.parametrize(
    "power",
    ["the whim", "(the racer after them)'s card", "if they are in the lead then card Gunk else no card"],
)
def test_powers_that_a_game_hands_out_in_its_own_way_run_alike(tmp_path, power):
    rules = shutil.copytree(ROOT / "rules", tmp_path / "rules")
    text = (rules / "race" / "powers.rules").read_text(encoding="utf-8")
    assert "policy powers: " in text
    write(rules / "race" / "powers.rules", text.replace("policy powers: ", f"policy powers: {power}, "))
    main = rules / "magical-athlete" / "game.rules"
    whim = """
        rule "Whims"
          variable the whim: card, forgotten each turn
          when a racer's main roll is 2: set the whim to card Coach
    """
    write(main, main.read_text(encoding="utf-8").replace('import "race"', 'import "../race"'))
    program = load(str(main.parent), extra=[write(tmp_path / "whim.rules", whim)])
    cards = ("Banana", "Heckler", "Centaur")
    module = compile_program(program, Scope(frozenset(map(program.card_named, cards)), preset=frozenset()))
    case = parse_case({"racers": [{"card": card} for card in cards], "start": True, "turns": 40})
    for seed in range(3):
        *_, (_, firings, _, _) = assert_engines_agree(program, case, seed, module)
        assert firings != assert_engines_agree(game(), case, seed)[-1][1]
