"""pytest collects files of cases."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from tests.support import ROOT, write

PLUGIN = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]["pytest11"]["oracle"]


def case(name, expected, card="Hare", **more):
    racers = [{"card": card, "at": 0}, {"card": "Blank", "at": 9}]
    return {"id": name, "racers": racers, "dice": [1], "expect": {"at": {card: expected}}} | more


@pytest.fixture
def run(tmp_path):
    def run_pytest(files, folder="."):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            write(tmp_path / name, content if isinstance(content, str) else json.dumps(content))
        environment = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        environment["ORACLE_CACHE"] = os.environ["ORACLE_CACHE"]
        command = [sys.executable, "-m", "pytest", "-p", PLUGIN, "-v", "--continue-on-collection-errors"]
        return subprocess.run(command, cwd=tmp_path / folder, env=environment, capture_output=True, text=True).stdout

    return run_pytest


def test_each_case_and_edition_is_a_test_and_failures_are_told(run):
    cases = [case("right", 3, editions=["fr", "2026"]), case("wrong", 4), case("no-die", 3, dice=[])]
    files = {"mine.cases.json": cases, "other.json": "{", "broken.cases.json": "[,", "pytest.ini": ""}
    out = run(files)
    for result in ("right[fr] PASSED", "right[2026] PASSED", "wrong[fr] FAILED", "no-die[fr] FAILED"):
        assert f"mine.cases.json::{result}" in out
    assert "Hare changes the main move from 1 to 3." in out and 'at: expected {"Hare": 4}, got {"Hare": 3}' in out
    assert "a die is missing" in out and "broken.cases.json:1:2: this is not JSON" in out
    assert "2 failed, 2 passed, 1 error" in out and ".py:" not in out


def test_the_settings_choose_the_files_and_the_rules(run):
    settings = """
        [pytest]
        oracle_cases = turns/*.json
        oracle_edition = 2025
        oracle_readings = negative-move=backwards
        oracle_with = anchor.rules
    """
    turn = case("back", 1, "Anchor")
    turn["racers"][0]["at"] = 3
    files = {"pytest.ini": settings, "anchor.rules": "card Anchor\n  modify my main move: -3\n", "turns/a.json": turn}
    assert "a.json::back[2025] PASSED" in run(files, folder="turns")
