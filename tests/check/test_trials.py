"""Short cards with one real defect each, against the whole box. The verdicts are model-labelled."""

from pathlib import Path

import pytest

from tests.audit.reporting import missed
from tests.support import ROOT, oracle

TRIALS = Path(__file__).parent / "trials"
KINDS = {
    "traffic-cop": "stall",
    "toll-keeper": "loop",
    "veteran": "promise",
    "herald": "order",
    "gossip": "stall",
    "stamp-collector": "dead-rule",
    "weeble": "dead-rule",
    "sprinter": "promise",
    "battery": "range",
    "pickpocket": "empty-choice",
    "banker": "balance",
    "one-shot": "wording",
    "tailwind": "wording",
}


@pytest.mark.parametrize("name", KINDS)
def test_a_defective_card_is_refused(name):
    assert missed((TRIALS / "defective" / f"{name}.rules").read_text(encoding="utf-8"), {KINDS[name]}) == set()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fan", "jogger"])
def test_a_harmless_card_passes(name):
    assert oracle("check", TRIALS / "harmless" / f"{name}.rules").code == 0


@pytest.mark.slow
def test_two_geese_can_be_trapped_for_good():
    (finding,) = oracle("check", "--game", ROOT / "tests" / "games" / "goose", "--json").json["findings"]
    assert (finding["kind"], finding["severity"]) == ("stall", "error")
    assert sorted(racer["at"] for racer in finding["witness"]["racers"]) == [31, 52]


@pytest.mark.slow
def test_a_draft_that_leaves_a_player_short():
    options = ("--game", "office-tower", "--with", TRIALS / "tower-bad-draft.rules", "--cards", "Gunk")
    (finding,) = (each for each in oracle("check", *options, "--json").json["findings"] if each["severity"] == "error")
    assert "cannot be completed" in finding["message"]


@pytest.mark.slow
def test_the_seating_can_decide_in_the_turn_of_a_third_card():
    report = oracle("check", "--edition", "2025", "--cards", "Coach,Gunk,Scoocher", "--json").json
    assert [each["cards"] for each in report["findings"]] == [["Coach", "Gunk", "Scoocher"]]
    assert [each["verdict"] for each in report["properties"] if "Seating" in each["name"]] == ["refuted"]
