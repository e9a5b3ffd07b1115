"""A file as an editor or a word processor saves it gives the same answer as a clean one."""

import unicodedata

import pytest

from tests.support import oracle

CARD = """\
card Pépite
  name fr "Pépite dorée"
  text en "Passing me costs 1 space."
  when a racer passes me, if that racer's space > 0:
    move that racer -1
"""
CASE = '{"racers": [{"card": "Blank", "at": 1}, {"card": "Pépite dorée", "at": 3}],\n "dice": [4]}\n'

ENCODINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
}
TYPING = {
    "tabs": CARD.replace("  ", "\t"),
    "curly quotes": CARD.replace(' "', " “").replace('"', "”").replace("'", "’"),
    "non-breaking spaces": CARD.replace("me,", "me\u00a0,").replace("    ", "\u00a0" * 4),
    "typographic minus": CARD.replace("-1", "−1"),
    "capitals": CARD.replace("card", "CARD").replace("when a racer", "When A Racer"),
    "comments and blank lines": CARD.replace("\n", "  # why\n\n"),
}


@pytest.fixture
def ends(tmp_path):
    def run(card, case):
        (folder := tmp_path / "my cards").mkdir()
        (folder / "card.rules").write_bytes(card)
        (folder / "case.json").write_bytes(case)
        return oracle("ask", "--case", folder / "case.json", "--with", folder, "--json").json[0]["at"]

    return run


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_an_encoding(ends, encode):
    assert ends(encode(CARD), encode(CASE)) == {"Blank": 4, "Pépite": 3}


@pytest.mark.parametrize("card", TYPING.values(), ids=TYPING)
def test_a_way_of_typing(ends, card):
    assert ends(card.encode(), CASE.encode()) == {"Blank": 4, "Pépite": 3}


def test_whole_numbers_with_a_decimal_point(ends):
    assert ends(CARD.encode(), CASE.replace("4", "4.0").replace("3", "3.0").encode()) == {"Blank": 4, "Pépite": 3}
