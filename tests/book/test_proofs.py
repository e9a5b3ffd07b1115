"""What the book asks of the verifier, and what it makes of the answers."""

import subprocess
import sys

import pytest

from oracle.book.proofs import checks
from oracle.book.sources import Request
from oracle.check import checker
from oracle.check.findings import Finding, Report
from oracle.proofs.verdicts import Property
from tests.book.tiny import Page, broken_links, edit, sack_race
from tests.support import ROOT, oracle, write


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ORACLE_CACHE", str(tmp_path / "cache"))
    return sack_race(tmp_path / "game")


@pytest.fixture
def examined(monkeypatch):
    """Stands in for the verifier, and notes which cards each run was about."""
    runs = []

    def run_checks(subject, progress):
        runs.append(sorted(card.name for card in subject.cards))
        findings = [Finding("dead-rule", "error", (name,), ("lawn",), f"run {len(runs)}") for name in runs[-1]]
        return Report(subject.program, findings, [Property("Something", "proved", "somewhere")])

    monkeypatch.setattr(checker, "run_checks", run_checks)
    return runs


def checked(folder, *extra):
    return checks(Request(str(folder), extra=extra), lambda *_: None)


def test_a_new_text_or_comment_is_not_checked_again(folder, examined):
    first = checked(folder)
    edit(folder / "cards" / "frog.rules", "card Frog\n", '# Green.\ncard Frog\n  note en "It hops."\n')
    assert checked(folder) == first
    assert examined == [["Frog", "Mole", "Rake"]]


@pytest.mark.slow
def test_the_first_run_with_an_empty_cache_and_the_next_use_the_same_key(folder):
    script = "import sys, oracle.book.content as c; print(c.Book(c.Request(sys.argv[1])).meaning)"
    first, second = (subprocess.check_output([sys.executable, "-c", script, folder], cwd=ROOT) for _ in range(2))
    assert first == second


def test_a_changed_card_is_checked_alone_and_its_old_findings_go(folder, examined):
    checked(folder)
    edit(folder / "cards" / "frog.rules", "move: +1", "move: +2")
    box, frog = checked(folder)
    assert (box.without, frog.about) == (("Frog",), ("Frog",))
    found = {finding.cards[0]: finding.message for finding in (*box.findings, *frog.findings)}
    assert found == {"Mole": "run 1", "Rake": "run 1", "Frog": "run 2"}
    edit(folder / "cards" / "frog.rules", "move: +2", "move: +1")
    assert [check.without for check in checked(folder)] == [()]
    assert examined == [["Frog", "Mole", "Rake"], ["Frog"]]


def test_a_changed_rule_has_everything_checked_again(folder, examined):
    checked(folder)
    edit(folder / "game.rules", "die: 1 to 2", "die: 1 to 3")
    checked(folder)
    assert examined == [["Frog", "Mole", "Rake"]] * 2


def test_an_expansion_is_checked_beside_the_box(folder, examined, tmp_path):
    checked(folder)
    toad = write(tmp_path / "toad.rules", "card Toad\n  modify my main move: +3\n")
    assert [check.about for check in checked(folder, toad)] == [(), ("Toad",)]
    assert examined == [["Frog", "Mole", "Rake"], ["Toad"]]


@pytest.mark.slow
def test_the_verifiers_claims_and_witnesses_reach_the_pages(folder, tmp_path):
    bounce = "when I stop on 3: move me 1\n  when I stop on 4: move me back 1"
    edit(folder / "cards" / "frog.rules", "move: +1", f"move: +1\n  {bounce}")
    for lang, claim, loop in (
        ("en", "Every chain ends", "loops for ever"),
        ("fr", "Toute chaîne prend fin", "sans fin"),
    ):
        run = oracle("book", "--game", folder, "--out", tmp_path / lang, "--lang", lang, "--json")
        assert (run.code, broken_links(tmp_path / lang)) == (0, [])
        assert [each for each in run.json["missing_translations"] if "[checks]" in each] == []
        assert claim in Page(tmp_path / lang / "proofs.html").text
        frog = Page(tmp_path / lang / "cards" / "frog.html")
        assert loop in frog.text
        assert "example-loop-frog" in frog.ids


@pytest.mark.slow
def test_a_twist_is_not_blamed_for_a_loop_of_the_box(folder, tmp_path):
    echo = "card Echo\n  when I stop, if my space is 2: warp me to 3\n  when I stop, if my space is 3: warp me to 2\n"
    write(folder / "cards" / "echo.rules", echo)
    twist = write(tmp_path / "twist.rules", "twist Breeze\n  modify the main move of a racer: +1\n")
    box, expansion = (
        [each.cards for each in check.findings if each.kind == "loop"] for check in checked(folder, twist)
    )
    assert ("Echo",) in box and expansion == []
