"""The invariants of docs/architecture.md that can be read off the source. `lint-imports` checks the layers."""

import re

from tests.support import ROOT, game


def sources(folder):
    return {file.relative_to(ROOT): file.read_text(encoding="utf-8") for file in folder.rglob("*.py")}


def test_python_names_no_card():
    names = re.compile(rf"\b(?:{'|'.join(re.escape(card.name) for card in game().cards)})\b")
    found = {file: names.findall(text) for file, text in sources(ROOT / "oracle").items()}
    assert {file: cards for file, cards in found.items() if cards} == {}


def test_z3_is_imported_in_one_place():
    importers = [
        file.name
        for file, text in sources(ROOT / "oracle").items()
        if re.search(r"(import|from) z3\b", re.sub(r".*z3_library.*", "", text))
    ]
    assert importers == ["z3_library.py"]
