"""The example cards get the verdicts that they were written to deserve, under other names too."""

import json
import re

import pytest

from tests.audit.reporting import missed
from tests.support import COOKBOOK, EXAMPLES, oracle, write

SOUND = ["piggy-bank", "late-bloomer", "second-wind", "roly-poly", "pinball", "prospector"]
# The finding that each must get: kind, severity, and the other cards that it needs.
DEFECTS = {
    "inch-pincher": ("loop", "error", ["Scoocher"]),
    "rubber-ball": ("loop", "error", []),
    "stretcher-bearer": ("loop", "error", ["Banana", "Romantic"]),
    "bad-omen": ("order", "warning", ["Lackey"]),
    "pedometer": ("zero-move", "error", ["Gunk"]),
    "cutpurse": ("warp", "error", []),
    "prima-donna": ("stall", "error", ["Stickler"]),
    "elbows": ("dead-rule", "error", []),
}
NAME = "Renamed"


def renamed(example):
    return re.sub(r"(?m)^card .*", f"card {NAME}", (EXAMPLES / f"{example}.rules").read_text(encoding="utf-8"))


def checked(example, folder, *options):
    path = write(folder / "mine.rules", renamed(example))
    run = oracle("check", path, "--json", *options)
    assert [each for each in run.json["properties"] if each["verdict"] == "undecided"] == []
    assert all(each["scope"] for each in run.json["properties"])
    return run, path


def replayed(case, *options, folder):
    (folder / "case.json").write_text(json.dumps(case), encoding="utf-8")
    return oracle("ask", "--case", folder / "case.json", "--json", *options).json[0]


@pytest.mark.slow
@pytest.mark.parametrize("example", SOUND)
def test_a_sound_card(example, tmp_path):
    run, _ = checked(example, tmp_path)
    assert run.code == 0
    assert {each["severity"] for each in run.json["findings"]} <= {"note"}
    assert run.json["properties"][0]["verdict"] == "proved"
    if example == "pinball":
        scope = "2 to 6 racers, with any cards, both tracks, edition fr"
        assert run.json["properties"][0] == {
            "name": f"{NAME} adds no endless loop",
            "verdict": "proved",
            "scope": scope,
            "methods": ["z3"],
            "details": run.json["properties"][0]["details"],
        }


@pytest.mark.slow
@pytest.mark.parametrize("example", DEFECTS)
def test_a_defect_is_found_in_the_whole_box(example):
    assert missed(renamed(example), {DEFECTS[example][0]}) == set()


@pytest.mark.slow
@pytest.mark.parametrize("example", DEFECTS)
def test_a_defective_card(example, tmp_path):
    kind, severity, others = DEFECTS[example]
    run, path = checked(example, tmp_path, "--cards", ",".join({*others, "Centaur"}))
    assert run.code == 1
    (finding,) = (
        each
        for each in run.json["findings"]
        if (each["kind"], each["severity"], each["cards"]) == (kind, severity, [NAME, *others])
    )
    assert all(NAME in each["cards"] for each in run.json["findings"])
    if kind == "dead-rule":
        assert "witness" not in finding
        assert any(each["verdict"] == "proved" and "never fires" in each["name"] for each in run.json["properties"])
        return
    answer = replayed(finding["witness"], "--with", path, folder=tmp_path)
    assert answer["loop"] == (kind == "loop")
    if kind == "loop":
        assert finding["tracks"] == (["wild"] if example == "rubber-ball" else ["mild", "wild"])
        assert finding["frequency"]["hits"] > 0
        assert replayed(finding["race"], "--with", path, folder=tmp_path)["loop"]
    if kind == "order":
        other = replayed(finding["other"], "--with", path, folder=tmp_path)
        assert (answer["at"], sorted(answer["tripped"])) != (other["at"], sorted(other["tripped"]))
    if kind == "stall":
        long_after = finding["witness"] | {"turns": 60, "dice": [1, 2, 3, 4, 5, 6, 1] * 10}
        assert replayed(long_after, "--with", path, folder=tmp_path)["finished"] == []


@pytest.mark.slow
@pytest.mark.parametrize("recipe", sorted(COOKBOOK.glob("*.rules")), ids=lambda path: path.stem)
def test_each_mechanic_is_decided_and_raises_no_false_alarm(recipe):
    report = oracle("check", recipe, "--cards", "Gunk", "--json").json
    assert report["properties"]
    assert [each for each in report["properties"] if each["verdict"] == "undecided"] == []
    assert [each["message"] for each in report["findings"] if each["severity"] == "error"] == []


def box(cards, *options):
    run = oracle("check", "--cards", cards, "--json", *options)
    return {(each["kind"], each["severity"], *each["cards"]): each["tracks"] for each in run.json["findings"]}


@pytest.mark.slow
def test_the_printed_loops_are_found_and_a_long_chain_is_none():
    loops = {
        key[1:]: tracks for key, tracks in box("Huge Baby,Scoocher,Suckerfish,Copycat").items() if key[0] == "loop"
    }
    assert loops == {
        ("error", "Huge Baby", "Scoocher"): ["mild", "wild"],
        ("error", "Huge Baby"): ["wild"],
        ("warning", "Scoocher", "Suckerfish"): ["wild"],
        # It takes a third power to set the two off, and an arrow to bring them back.
        ("error", "Copycat", "Scoocher"): ["wild"],
    }


# Only in 2025 does the last racer have to finish.
@pytest.mark.slow
@pytest.mark.parametrize(("edition", "hare"), [("fr", ("note", "Hare", "Stickler")), ("2025", ("error", "Hare"))])
def test_the_printed_stalls_are_told_apart(edition, hare):
    findings = box("Copycat,Flip Flop,Hypnotist,Coach,Stickler,Hare,Egg", "--track", "mild", "--edition", edition)
    assert {key[1:] for key in findings if key[0] == "stall"} == {
        hare,
        ("warning", "Copycat", "Flip Flop"),
        ("warning", "Copycat", "Hypnotist"),
        ("warning", "Flip Flop", "Hypnotist"),
        ("note", "Coach", "Stickler"),
    }
