"""The invariants of docs/architecture.md that can be read off the source."""

import re

import pytest

from tests.support import ROOT, game

LAYERS = ["language", "engine", "verify", "explain", "book", "cli"]


def sources(folder):
    return {file.relative_to(ROOT): file.read_text(encoding="utf-8") for file in folder.rglob("*.py")}


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_none_that_is_built_on_it(layer):
    later = re.compile(rf"(?:from|import) oracle\.(?:{'|'.join(LAYERS[LAYERS.index(layer) + 1 :])})\b")
    assert [file for file, text in sources(ROOT / "oracle" / layer).items() if later.search(text)] == []


def test_python_names_no_card():
    names = re.compile(rf"\b(?:{'|'.join(re.escape(card.name) for card in game().cards)})\b")
    found = {file: names.findall(text) for file, text in sources(ROOT / "oracle").items()}
    assert {file: cards for file, cards in found.items() if cards} == {}
