"""The manual's examples are real: cards load, sessions print what is shown, and the vocabulary is understood."""

import re
import shlex

import pytest

from tests.support import ROOT, game, oracle, write

PAGES = [
    "first-card.md",
    "starting.md",
    "cards.md",
    "language.md",
    "cases.md",
    "ask.md",
    "diff.md",
    "first-game.md",
    "other-games.md",
]
# A block is a file if the sentence before it ends with the file's name.
BLOCK = re.compile(r"(?:`(?P<file>[\w-]+\.\w+)`:\n\n)?```(?P<kind>\w+)\n(?P<text>.*?)```", re.DOTALL)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", PAGES)
def test_the_examples_of_a_page(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    blocks = list(BLOCK.finditer(page(name)))
    assert blocks
    for block in blocks:
        if block["file"]:
            write(tmp_path / block["file"], block["text"])
        elif block["kind"] == "rules":
            assert set(re.findall(r"(?m)^card (.*)", block["text"])) <= {
                card.name for card in game(block["text"]).cards
            }
        elif block["kind"] == "console":
            command, shown = block["text"].split("\n", 1)
            run = oracle(*shlex.split(command.removeprefix("$ oracle ")))
            assert run.out + run.err == shown


def wordings(section):
    """Each example in the first column of a table of the vocabulary, with the second column."""
    table = page("vocabulary.md").split(f"## {section}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:3] for line in table.splitlines() if line.startswith("| `")]
    assert rows
    return [(wording, second.strip()) for first, second in rows for wording in re.findall(r"`(.*?)`", first)]


def clauses_of(lines):
    program = game("\n  ".join(["card Mine", *lines]) + "\n")
    return {reaction.clause for reaction in program.reactions if reaction.clause.rule.name == "Mine"}


def test_each_trigger_gives_the_details_that_are_listed():
    lines, details = [], []
    for trigger, listed in wordings("Triggers"):
        details = details if listed == "the same" else [name for name in listed.split(", ") if name]
        lines += [f"{trigger}:", "  do nothing", *(f"  let detail be {name}" for name in details)]
    assert len(clauses_of(lines)) == len(wordings("Triggers"))


def test_each_effect_is_understood():
    lines = [f"when a racer rolls: {effect}" for effect, _ in wordings("Effects")]
    assert len(clauses_of(lines)) == len(lines)


def test_each_term_has_the_type_that_is_listed():
    uses = {
        "a number": "move me ({})",
        "a racer": "swap me with ({})",
        "a group": "trip ({})",
        "yes or no": "set me is tripped to {}",
    }
    lines = [f"when a racer passes me: {uses[type.split(',')[0]].format(term)}" for term, type in wordings("Terms")]
    assert len(clauses_of(lines)) == len(lines)
