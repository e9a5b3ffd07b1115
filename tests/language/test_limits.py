"""Past a limit comes a refusal. Without it, each of these would hang, or crash, or eat the memory."""

import os
from itertools import pairwise
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from oracle.engine import interpreter
from oracle.engine.interpreter import LimitReached
from oracle.language import locations
from oracle.language.errors import MAX_MISTAKES, BadInput, each_of
from oracle.language.loader import load
from oracle.language.resources import RULES
from tests.support import game, oracle, outcome, write

NAMES = [f"step{number}" for number in range(400)]
SECRET = "the launch date is in May"


def card(*lines):
    return "\n  ".join(["card Mine", *lines]) + "\n"


def layers(count, first, line):
    return [first.format(NAMES[0]), *(line.format(new=new, old=old) for old, new in pairwise(NAMES[:count]))]


def rounds(count, values, effect):
    loops = (f"{'  ' * depth}for each {NAMES[depth]} in 1 to {values}:" for depth in range(1, count + 1))
    return [*loops, "  " * (count + 1) + effect]


EXCESSES = {
    "bytes": ("# " + "x" * 99 + "\n") * 11_000,
    "lines": "\n" * 20_001,
    "letters": "#" * 10_001,
    "brackets": card(f"when I stop: move me {'(' * 500}1{')' * 500}"),
    "words": card("when I stop: move me " + "1 + " * 30 + "1"),
    "triggers": card("when " + "I stop or " * 20 + "I roll: trip me"),
    "slots": card(
        f"action zap {' '.join(f'({n}: number)' for n in NAMES[:14])}: trip me", f"when I stop: zap {'1 ' * 40}me"
    ),
    "rounds": card("when I stop:", *rounds(4, 1000, "take 1 bronze")),
    "totals": card(f"when I stop: move me {'total ' * 12}space {'among racers ' * 12}"),
    "doubled actions": card(*layers(30, "action {}: trip me", "action {new}:\n    {old}\n    {old}")),
    "doubled terms": card(*layers(30, "define {}: my space", "define {new}: {old} + {old}")),
    "squared numbers": card(*layers(30, "define {}: 9999", "define {new}: {old} * {old}")),
    "layers": card(*layers(400, "action {}: trip me", "action {new}: {old}")),
    "layers, last first": card(*reversed(layers(400, "action {}: trip me", "action {new}: {old}"))),
    "branches": card("when I stop:", "  if I am alone: trip me", *["  else if I am alone: trip me"] * 400),
    "conditions": card("when I stop" + ", if I am alone" * 600 + ": trip me"),
    "choices": card("when I stop: choose spot from 1 to 1001"),
    "kinds": card("kind tint: " + ", ".join(f"t{number}" for number in range(1001))),
    "entries": card("remember my mark on (spot: 1 to 9999): truth"),
    "entries in all": card(*(f"remember my {name} on (spot: 1 to 3000): truth" for name in NAMES[:12])),
}
REFUSALS = {
    "bytes": "larger than 1 MiB",
    "lines": "more than 20,000 lines",
    "letters": "at most 10,000 letters",
    "brackets": "nested too deeply",
    "words": "at most 48 words",
    "triggers": "at most 20 triggers",
    "slots": "too many ways",
    "rounds": "more than 10,000,000 steps",
    "totals": "more than 10,000,000 steps",
    "doubled actions": "more than 200,000 parts",
    "doubled terms": "more than 200,000 parts",
    "squared numbers": "more than 1,073,741,823",
    "layers": "more than 100 levels",
    "layers, last first": "layers of actions",
    "branches": "more than 100 levels",
    "conditions": "more than 100 levels",
    "choices": "at most 1000 values",
    "kinds": "at most 1000 values",
    "entries": "the limit is 20000",
    "entries in all": "over 200,000 entries",
}


@pytest.mark.parametrize("name", EXCESSES)
def test_rules_past_a_limit_are_refused(name, tmp_path):
    (path := tmp_path / "mine.rules").write_text(EXCESSES[name], encoding="utf-8")
    with pytest.raises(BadInput, match=REFUSALS[name]) as caught:
        load(extra=[path])
    assert all(str(each).startswith(str(path)) for each in each_of(caught.value))


@pytest.mark.parametrize(
    ("line", "excess", "refusal"),
    [
        ("seats 2 to 6", "seats 2 to 17", "from 1 to 16 racers"),
        ("die: 1 to the faces of a die", "die: 1 to 1001", "at most 1000 faces"),
    ],
)
def test_a_game_past_a_limit_is_refused(line, excess, refusal, tmp_path):
    for folder, target in ((RULES / "magical-athlete", tmp_path), (RULES / "race", tmp_path / "race")):
        for file in folder.rglob("*.rules"):
            (copy := target / file.relative_to(folder)).parent.mkdir(exist_ok=True)
            write(copy, file.read_text("utf-8").replace(line, excess))
    with pytest.raises(BadInput, match=refusal):
        load(str(tmp_path))


def test_the_deepest_clause_that_is_allowed_plays():
    lines = [*layers(90, "action {}: take 1 bronze", "action {new}: {old}"), f"when I stop: {NAMES[89]}"]
    assert outcome(game(card(*lines)), {"Mine": 1, "Blank": 9}, dice=[1]).summary()["bronze"] == {"Mine": 1}


@pytest.mark.slow
def test_only_so_many_mistakes_are_shown():
    with pytest.raises(BadInput) as caught:
        game(card(*["???"] * 200))
    *shown, last = each_of(caught.value)
    assert len(shown) == MAX_MISTAKES and "more than 100 mistakes" in str(last)


@pytest.mark.parametrize("effect", ["multiply size by size", "add size to size"])
def test_a_number_that_runs_away_ends_the_turn(effect):
    program = game(card("when I stop:", "  let size be 2", *rounds(1, 100, effect)))
    with pytest.raises(LimitReached, match="a number beyond"):
        outcome(program, {"Mine": 1, "Blank": 9}, dice=[1])


def test_steps_are_counted_for_each_turn(monkeypatch):
    program = game(card("when I stop:", *rounds(2, 30, "let spot be my space")))
    monkeypatch.setattr(interpreter, "MAX_STEPS", 60_000)
    assert outcome(program, {"Mine": 1, "Blank": 9}, dice=[1] * 8, turns=8).summary()["at"]["Mine"] == 5
    monkeypatch.setattr(interpreter, "MAX_STEPS", 20_000)
    with pytest.raises(LimitReached, match="more than 20,000 steps"):
        outcome(program, {"Mine": 1, "Blank": 9}, dice=[1])


def test_a_large_folder_is_not_searched_to_its_end(tmp_path, monkeypatch):
    for name in NAMES[:6]:
        (tmp_path / name).touch()
    monkeypatch.setattr(locations, "MAX_FOLDER_ENTRIES", 5)
    with pytest.raises(BadInput, match="more than 5 entries"):
        locations.rules_files(tmp_path)


def test_imports_go_only_so_deep(tmp_path):
    for name, following in pairwise(NAMES[:50]):
        write(tmp_path / f"{name}.rules", f'import "{following}"')
    with pytest.raises(BadInput, match="more than 40 files deep"):
        load(extra=[tmp_path / f"{NAMES[0]}.rules"])


@pytest.fixture
def stranger(tmp_path):
    """A stranger's folder, beside a private one."""
    (tmp_path / "private").mkdir()
    write(tmp_path / "private" / "notes.txt", SECRET)
    write(tmp_path / "private" / "notes", SECRET)
    os.mkfifo(tmp_path / "private" / "pipe.rules")
    (folder := tmp_path / "stranger").mkdir()
    return folder


def test_an_import_learns_nothing_of_what_is_not_rules(stranger):
    (stranger / "link.rules").symlink_to("../private/notes.txt")
    (stranger / "loop.rules").symlink_to("loop.rules")
    names = ["absent", "notes.txt", "notes", "pipe.rules", "", "../stranger/link.rules", "../stranger/loop.rules"]
    answers = set()
    for name in (f"../private/{name}" for name in names):
        run = oracle("test", "--with", write(stranger / "card.rules", f'import "{name}"'))
        assert run.code == 2 and SECRET not in run.err
        answers.add(run.err.splitlines()[0].replace(name, ""))
    assert len(answers) == 1


@pytest.mark.parametrize("given", ["", "link.rules"])
def test_a_link_does_not_make_a_file_rules(stranger, given):
    (stranger / "link.rules").symlink_to("../private/notes.txt")
    run = oracle("test", "--with", stranger / given)
    assert run.err == f"error: {stranger / 'link.rules'}: leads to something that is not a .rules file\n"


def test_nor_a_case(stranger):
    (stranger / "link.json").symlink_to("../private/notes.txt")
    assert "not a .json file" in oracle("ask", "--case", stranger / "link.json").err


def test_a_link_to_rules_is_followed(stranger):
    (stranger / "link.rules").symlink_to(write(stranger.parent / "real.rules", card("when I stop: trip me")))
    assert load(extra=[stranger]).cards[-1].name == "Mine"


def in_a_file(name, content, command):
    def attempt(count, folder):
        (folder / name).write_bytes(content(count).encode())
        return oracle(*command, folder / name)

    return attempt


def in_rules(content):
    return in_a_file("mine.rules", content, ["cards"])


def imports(count, folder):
    for name, following in pairwise(NAMES[: count + 1]):
        write(folder / f"{name}.rules", f'import "{following}"')
    write(folder / f"{NAMES[count]}.rules", "")
    return oracle("cards", folder / f"{NAMES[0]}.rules")


def nested(count):
    """The innermost list is empty, so only its brackets count."""
    return '{"racers": [], "why": ' + "[" * (count - 1) + "]" * (count - 1) + "}"


TWO = '"racers": [{"card": "Blank", "at": 1}, {"card": "Blank 2", "at": 2}]'
# Each limit, how to reach it, and what the refusal says.
EDGES = {
    "bytes": (1 << 20, in_rules(lambda n: (("#" * 1023 + "\n") * 1025)[:n]), "larger than"),
    "lines": (20_000, in_rules(lambda n: "#\n" * n), "20,000 lines"),
    "lines with no last end": (20_000, in_rules(lambda n: "\r\n".join("#" * n)), "20,000 lines"),
    "letters": (10_000, in_rules(lambda n: "#" + "é" * (n - 1)), "10,000 letters"),
    "imports": (40, imports, "files deep"),
    "triggers": (20, in_rules(lambda n: card(f"when {' or '.join(['I stop'] * n)}: trip me")), "20 triggers"),
    "choices": (1000, in_rules(lambda n: card(f"when I stop: choose spot from 1 to {n}")), "1000 values"),
    "kinds": (1000, in_rules(lambda n: card("kind tint: " + ", ".join(f"t{at}" for at in range(n)))), "1000 values"),
    "number": (9999, in_rules(lambda n: card(f"when I stop: move me {n}")), "9999"),
    "mistakes": (100, in_rules(lambda n: card(*["???"] * n)), "more than 100 mistakes"),
    "bytes of cases": (32 << 20, in_a_file("a.json", lambda n: "[]".ljust(n), ["test"]), "larger than"),
    "brackets": (20, in_a_file("a.json", nested, ["test"]), "nested too deeply"),
    "turns": (10_000, in_a_file("a.json", lambda n: f'{{{TWO}, "turns": {n}}}', ["ask", "--case"]), "0 to 10000"),
    "question": (2000, lambda n, _: oracle("ask", "Blank on 1," + "Blank 2 on 3".rjust(n - 11)), "2,000 letters"),
    "name": (60, lambda n, folder: oracle("new", "game", "x" * n, "--out", folder), "at most 60"),
    "workers": (1024, lambda n, _: oracle("simulate", "--races", 1, "--workers", n), "1 to 1,024"),
}


@pytest.mark.parametrize(("limit", "attempt", "refusal"), EDGES.values(), ids=EDGES)
def test_a_limit_can_be_reached_but_not_passed(limit, attempt, refusal, tmp_path):
    assert [refusal in attempt(count, tmp_path).err for count in (limit, limit + 1)] == [False, True]


def test_files_load_in_one_order_on_every_system():
    names = ["Zebra.rules", "a/z.rules", "a.rules", "f.rules", "e\u0301.rules"]
    for system in (PurePosixPath, PureWindowsPath):
        assert [path.as_posix() for path in locations.in_order(map(system, sorted(names, reverse=True)))] == names
