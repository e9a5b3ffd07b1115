import re
import subprocess
import sys
from fractions import Fraction

import pytest

import oracle
from tests import support
from tests.support import EXAMPLES, ROOT


@pytest.mark.slow
def test_the_examples_of_the_manual_run():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert blocks and all(f"`{name}" in page for name in oracle.__all__)
    exec("\n".join(blocks), {})


@pytest.mark.slow
def test_an_outcome_can_be_asked_again_as_a_case():
    game = oracle.load(edition="2026")
    first = game.ask("Blimp on 20, Gunk on 3", odds=True).outcomes[0]
    assert (first.at["Blimp"], first.probability) == (19, Fraction(1, 6))
    (again,) = game.ask(first.case).outcomes
    assert (again.at, again.trace) == (first.at, first.trace)


@pytest.mark.slow
def test_check_reports_what_the_command_does():
    card, only = EXAMPLES / "inch-pincher.rules", ("--cards", "Scoocher", "--track", "mild")
    report, run = oracle.load().check(card, cards=["Scoocher"], tracks=["mild"]), support.oracle("check", card, *only)
    assert (report.exit_code, report.text + "\n") == (run.code, run.out)
    loop = next(each for each in report.findings if each.kind == "loop")
    assert oracle.load(extra=card).ask(loop.witness).outcomes[0].loop


def test_simulate_counts_what_the_command_does():
    found = oracle.load().simulate(200, seed=3, cards=["Gunk", "Hare"], racers=2)
    printed = support.oracle("simulate", "--races", 200, "--seed", 3, "--cards", "Gunk,Hare", "--racers", 2, "--json")
    assert [(each.card, each.first) for each in found.cards] == [(c["card"], c["first"]) for c in printed.json["cards"]]


def test_bad_input_is_one_exception():
    with pytest.raises(oracle.BadInput, match="no edition"):
        oracle.load(edition="1999")
    with pytest.raises(AttributeError):
        _ = oracle.no_such_name


def test_importing_and_asking_load_no_heavy_library():
    script = "import oracle, sys; oracle.load().ask('Gunk on 1, Hare on 2'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert {"z3", "wasmtime", "typer", "hypothesis"}.isdisjoint(loaded.stdout.split())
