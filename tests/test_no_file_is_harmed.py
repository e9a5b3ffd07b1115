"""A command replaces only what it wrote itself, and loses nothing to another command or to being killed."""

import json
import os
import sys
from pathlib import Path

import pytest

from oracle.cli.terminal import pasteable
from tests.book.tiny import sack_race
from tests.support import finished, oracle, snapshot, write

CARD = 'card Ox\n  text en "+1 to my main move."\n  modify my main move: +1\n'
SIMULATE = ["simulate", "--races", "10", "--workers", "1"]
RESULTS = {
    "out.csv": [*SIMULATE, "--csv"],
    "out.png": [*SIMULATE, "--plot"],
    "out.svg": [*SIMULATE, "--plot"],
    "out.pdf": [*SIMULATE, "--plot"],
    "out.html": ["check", "ox.rules", "--cards", "Frog", "--report"],
}


@pytest.fixture(scope="module")
def small_game(tmp_path_factory):
    return sack_race(tmp_path_factory.mktemp("game"))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "ox.rules", CARD)
    return tmp_path


@pytest.fixture
def make(small_game):
    return lambda name, *options: oracle(*RESULTS[name], name, "--game", small_game, *options)


@pytest.mark.slow
@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_replaced_until_someone_changes_it(make, name):
    assert make(name).code == make(name, "--with", "ox.rules").code == 0
    Path(name).write_bytes(edited := Path(name).read_bytes().replace(b"1", b"7", 1))
    run = make(name)
    assert (run.code, run.out, Path(name).read_bytes()) == (2, "", edited) and "--force" in run.err
    assert make(name, "--force").code == 0 and Path(name).read_bytes() != edited


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize("target", ["ox.rules", "notes.txt", "empty", "absent"])
def test_a_link_is_looked_through(make, here, name, target):
    write(here / "notes.txt", "mine"), write(here / "empty", "")
    Path(name).symlink_to(target)
    before, run = snapshot(here), make(name)
    assert (run.code, run.out, snapshot(here)) == (2, "", before)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text + "too strong?\r\n",
        lambda text: text.replace("\r\n", ",x\r\n"),
        lambda text: text.replace("lookahead", "lookahead (ask Bo)", 1),
        lambda text: text.replace(",", ";"),
        lambda text: "\ufeffcard,text de\r\nOx,Ochse\r\n",
    ],
)
def test_a_table_with_anything_typed_into_it_is_kept(make, change):
    make("out.csv")
    Path("out.csv").write_bytes(edited := change(Path("out.csv").read_bytes().decode()).encode())
    assert (make("out.csv").code, Path("out.csv").read_bytes()) == (2, edited)


@pytest.mark.slow
def test_a_sealed_chart_is_still_a_picture(make):
    from xml.dom import minidom

    from PIL import Image
    from pypdf import PdfReader

    make("out.png"), make("out.svg"), make("out.pdf")
    Image.open("out.png").verify()
    assert minidom.parse("out.svg").documentElement.tagName == "svg"
    assert "First place" in PdfReader("out.pdf", strict=True).pages[0].extract_text()


def test_a_file_that_arrives_during_the_work_is_kept_and_the_figures_are_printed(make, monkeypatch):
    monkeypatch.setattr("oracle.simulate.files.spreadsheet", lambda *_: write(Path("out.csv"), "mine") and b"new")
    run = make("out.csv")
    assert (run.code, Path("out.csv").read_text()) == (2, "mine") and "Frog" in run.out


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("cases.json", ["ask", "Frog on 0, Mole on 5; Frog rolls 1", "--save", "cases.json"]),
        ("cases.json", ["conform", "--export", "cases.json"]),
        ("accepted.findings", ["check", "ox.rules", "--accept", "any"]),
        ("texts.csv", ["cards", "--export", "texts.csv"]),
        ("ours.game", ["play", "--save", "ours.game"]),
        ("yak.json", ["new", "card", "Yak", "--out", "."]),
    ],
)
def test_a_link_plants_no_file_elsewhere(here, small_game, name, command):
    Path(name).symlink_to(f"elsewhere{Path(name).suffix}")
    before, run = snapshot(here), oracle(*command, "--game", small_game)
    assert (run.code, snapshot(here)) == (2, before) and "this is a link" in run.err


@pytest.mark.slow
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_killed_new_card_can_be_tried_again(step):
    oracle("new", "game", "Ours")
    command = ("new", "card", "Yak", "--game", "ours")
    killer = f"import os\nusual = os.{step}\nos.{step} = lambda *a: (usual(*a), 'cache' in str(a) or os._exit(9))"
    assert finished(*command, before=killer).code == 9
    assert oracle(*command).code == oracle("test", "--game", "ours").code == 0
    assert oracle(*command).code == 2


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_loses_no_table(small_game, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    run = finished(
        *RESULTS["out.csv"], "a.csv", "--game", small_game, stdout=writer, env={"PYTHONUNBUFFERED": unbuffered}
    )
    os.close(writer)
    assert (run.code, run.err) == (141, "") and "Frog" in Path("a.csv").read_text(encoding="utf-8")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", [[*SIMULATE, "--csv", "a.csv"], ["ask", "Blank on 1, Blank 2 on 3"], ["--help"]])
def test_a_full_disk_on_standard_output_is_one_line(command):
    with open("/dev/full", "w") as full:
        run = finished(*command, stdout=full, env={"PYTHONUNBUFFERED": ""})
    assert run.code == 2 and run.err.startswith("error: there is no room") and run.err.count("\n") == 1
    assert Path("a.csv").exists() == ("--csv" in command)


def test_a_printed_command_can_be_pasted_into_cmd(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = ("--with", r"C:\Mes cartes\bœuf.rules", "R&D", "l'ours", r"a\b.json", "Blank,Blank")
    assert pasteable(*words) == r'''--with "C:\Mes cartes\bœuf.rules" "R&D" "l'ours" a\b.json "Blank,Blank"'''


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        ["ask", "Blank on 28, Blank 2 on 3; Blank rolls 5", "--save"],
        ["conform", "--cards", "Gunk", "--track", "mild", "--random", "0", "--export"],
    ],
)
def test_a_saved_case_names_the_readings_that_were_switched(command):
    oracle(*command, "cases.json", "--reading", "Silver=2334")
    assert {json.dumps(case["readings"]) for case in json.loads(Path("cases.json").read_text())} == {
        '{"silver": "2334"}'
    }
    assert oracle("test", "cases.json").code == 0
