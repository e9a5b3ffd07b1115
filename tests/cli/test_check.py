"""`oracle check` as a user runs it. `--cards` keeps these quick."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from oracle.check import evidence, proving, searches
from tests.search.test_workers import local_cluster
from tests.support import EXAMPLES, oracle, write

PINCHER = (EXAMPLES / "inch-pincher.rules").read_text(encoding="utf-8")
# It loops only if it acts before the arrow on 7 does.
SEESAW = """card Mine
  when another racer stops on 7: move that racer back 1
  when another racer stops on 6: move that racer 1
"""
LOOP = "loop-inchpincher-scoocher"


@pytest.fixture
def card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(tmp_path / "my-card.rules", PINCHER).name


def check(card, *options):
    return oracle("check", card, "--cards", "Scoocher", *options)


def test_a_loop_is_told_step_by_step(card):
    run = check(card)
    lines = [" ".join(line.split()) for line in run.out.splitlines()]
    assert run.code == 1
    assert any(line.startswith("Inch Pincher Another racer who moves") for line in lines)
    assert "The rule says Whenever another racer moves forward exactly 1 space" in " ".join(lines)
    assert lines[:9] == [
        "Do not print this as it stands: 1 error.",
        "",
        "error: Inch Pincher loops for ever with Scoocher (both tracks)",
        "Lay out: Scoocher on 0, Inch Pincher on 0. Scoocher rolls 1.",
        "1. Scoocher moves from 0 to 1.",
        "2. Inch Pincher moves Scoocher back from 1 to 0. my-card.rules:6",
        "3. Inch Pincher's power has happened, so Scoocher moves from 0 to 1. "
        "rules/magical-athlete/cards/scoocher.rules:6",
        "4. Inch Pincher is set off again, with everything as it was. Back to step 2.",
        "The loop rule cuts it there. Outcome: Scoocher on 1, Inch Pincher on 0. Inch Pincher plays next.",
    ]
    assert len(lines) <= 24 and run.err == "Found so far: Inch Pincher loops for ever with Scoocher\n"
    assert "2,000 whole games" not in run.out and "2,000 whole games" in check(card, "--verbose").out


@pytest.mark.slow
def test_the_report_is_the_same_on_any_number_of_workers_and_on_a_cluster(card, monkeypatch):
    usual = check(card, "--json").out
    with local_cluster(1) as cluster:
        assert check(card, "--json", "--scheduler", cluster.scheduler_address).out == usual
    for module in (evidence, proving, searches):
        monkeypatch.setattr(module, "cores", lambda: 1)
    assert check(card, "--json").out == usual


@pytest.mark.slow
def test_a_time_out_is_undecided_and_never_a_pass():
    run = oracle("check", EXAMPLES / "elbows.rules", "--cards", "Gunk", "--effort", "0")
    assert run.code == 1
    assert "undecided  Every line of Elbows can run" in run.out and "proved  " not in run.out


@pytest.mark.slow
def test_track_narrows_the_check():
    run = oracle("check", EXAMPLES / "rubber-ball.rules", "--cards", "Centaur", "--track", "mild", "--json")
    assert "loop" not in [each["kind"] for each in run.json["findings"]]
    assert "track mild" in run.json["properties"][0]["scope"]


@pytest.mark.slow
def test_a_finding_names_the_editions_in_which_it_does_not_show(tmp_path):
    path = write(tmp_path / "a.rules", SEESAW)
    (finding,) = (each for each in check(path, "--track", "wild", "--json").json["findings"] if each["kind"] == "loop")
    assert finding["witness"]["track"] == "wild"
    assert finding["absent_under"] == ["--edition 2025", "--edition 2026"]


@pytest.mark.slow
def test_an_accepted_finding_no_longer_fails_the_check(card, tmp_path):
    assert check(card, "--accept", LOOP, "--reason", "The loop rule covers it.").code == 0
    run = check(card, "--json")
    assert (run.code, run.json["findings"][0]["accepted"]) == (0, "The loop rule covers it.")
    assert json.loads((tmp_path / "accepted.findings").read_text())["format"] == 1


@pytest.mark.slow
def test_all_seating_findings_are_accepted_at_once(tmp_path):
    options = ("check", write(tmp_path / "a.rules", (EXAMPLES / "bad-omen.rules").read_text(encoding="utf-8")))
    options += ("--cards", "Lackey,Sisyphus", "--track", "mild")
    assert "to keep all of these as known: --accept seating" in oracle(*options).out
    assert oracle(*options, "--accept", "seating").code == 0


@pytest.mark.slow
def test_an_acceptance_lapses_when_the_finding_gets_worse_and_others_are_kept(card, tmp_path):
    entries = [{"id": LOOP, "severity": "warning", "reason": "Optional."}, {"id": "x", "reason": "é", "by": "Ana"}]
    write(tmp_path / "accepted.findings", json.dumps({"format": 1, "accepted": entries}))
    assert check(card).code == 1
    assert check(card, "--accept", LOOP).code == 0
    assert json.loads((tmp_path / "accepted.findings").read_text(encoding="utf-8"))["accepted"][1] == entries[1]


@pytest.mark.slow
def test_saved_witnesses_pass_as_cases(card):
    check(card, "--save", "cases.json")
    assert oracle("test", "cases.json", "--with", card, "--json").json["passed"] > 0
    assert "added to cases.json: 0" in check(card, "--save", "cases.json").err


@pytest.mark.slow
def test_the_page_draws_the_board_and_keeps_text_as_text(card, tmp_path):
    write(tmp_path / card, PINCHER.replace("card Inch Pincher", "card <script>&Co"))
    check(card, "--report", "report.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, attributes: tags.append(tag), texts.append
    parser.feed((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "svg" in tags and "script" not in tags
    assert "error: <script>&Co loops for ever with Scoocher (both tracks)" in texts


@pytest.mark.slow
def test_deep_finds_what_only_another_edition_has(tmp_path, monkeypatch):
    monkeypatch.setattr("oracle.engine.budget.Budget.of", lambda self, usual: max(int(usual / 10), 1))
    monkeypatch.setattr(
        "oracle.engine.rulesets.Ruleset.switches", lambda self: [("--edition fr", replace(self, edition="fr"))]
    )
    path = write(tmp_path / "a.rules", SEESAW)
    report = oracle("check", path, "--cards", "Gunk", "--track", "wild", "--edition", "2026", "--deep", "--json").json
    only_elsewhere = [each["message"] for each in report["findings"] if each["kind"] == "conflict"]
    assert "Only with `--edition fr`: Mine loops for ever on its own" in only_elsewhere


def test_a_false_proof_is_reported_as_our_own_fault(card, monkeypatch):
    """Without the whole games, nothing has shown the loop by the time that Z3 is asked."""
    monkeypatch.setattr("oracle.proofs.termination._is_off_every_cycle", lambda *arguments: True)
    monkeypatch.setattr("oracle.check.searches._plans", lambda *arguments: iter(()))
    monkeypatch.setattr(proving, "process_pool", lambda *arguments: ThreadPoolExecutor(1))
    report = check(card, "--track", "mild", "--json").json
    assert [each["kind"] for each in report["findings"]][:2] == ["invariant", "loop"]
    assert {each["verdict"] for each in report["properties"] if "loop" in each["name"]} == {"refuted"}


@pytest.mark.parametrize(
    ("options", "file", "message"),
    [
        (["--cards", "Scoocha"], None, "did you mean `Scoocher`?"),
        (["--track", "wilde"], None, "did you mean `wild`?"),
        (["--accept", "loop-inchpincher"], None, f"did you mean `{LOOP}`?"),
        (["--reason", "Why not."], None, "goes with --accept"),
        (["--effort", "nan"], None, "--effort runs from"),
        (["--report", "my-card.rules"], None, "should end in .html"),
        (["--save", "my-card.rules"], None, "a .json file of cases goes here"),
        (["missing.rules"], None, "no such file"),
        ([], '{"format": 2, "accepted": []}', "later version"),
        ([], '{"format": 1, "accepted": [3]}', "entry 1"),
        ([], "[", "accepted.findings:1:2"),
    ],
)
def test_bad_input_gets_one_message(card, tmp_path, options, file, message):
    if file:
        write(tmp_path / "accepted.findings", file)
    run = check(card, *options)
    assert (run.code, run.out, message in run.err) == (2, "", True)
    assert (tmp_path / card).read_text(encoding="utf-8") == PINCHER
