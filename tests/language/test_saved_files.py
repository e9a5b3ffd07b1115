"""A file as an editor or a word processor saves it gives the same answer as a clean one."""

import re
import unicodedata

import pytest

from oracle.ask.reading import read_question
from tests.support import game, oracle, write

CARD = """\
card Pépite
  name fr "Pépite dorée"
  text en "Passing me costs 1 space."
  when a racer passes me, if that racer's space > 0:
    move that racer -1
"""
CASE = '{"racers": [{"card": "Blank", "at": 1}, {"card": "Pépite dorée", "at": 3}],\n "dice": [4],'
CASE += ' "start": false, "choices": [{"by": "Blank", "answer": -1}]}\n'
QUESTION = "\"Gros Bébé on 4, Hare on -1 - it's Hare's turn; Hare rolls 5\""

ENCODINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "two files joined": lambda text: text.replace("\n", "\n\ufeff").encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
# These go for rules, cases and questions.
TYPING = {
    "tabs": lambda text: re.sub("  |(?<=,) ", "\t", text),
    "curly quotes": lambda text: re.sub('"(.*?)"', r"“\1”", text).replace("'", "’"),
    "German quotes": lambda text: re.sub('"(.*?)"', r"„\1“", text),
    "French quotes": lambda text: re.sub('"(.*?)"', "«\u00a0\\1\u00a0»", text),
    "French spacing": lambda text: re.sub("([:;])", "\u202f\\1", text),
    "an accent for an apostrophe": lambda text: text.replace("'", "´"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "invisible spaces": lambda text: text.replace(" ", " \u200b"),
    "typographic minus": lambda text: text.replace("-1", "−1"),
    "a dash for a minus": lambda text: text.replace("-1", "–1"),
    "capitals": str.upper,
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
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


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("mac-roman", 3), ("cp850", 3), ("utf-16-le", 1)])
@pytest.mark.parametrize(
    ("name", "command"),
    [("a.rules", ["cards"]), ("a.json", ["test"]), ("a.game", ["play", "--resume"]), ("a.csv", ["cards", "--import"])],
)
def test_no_encoding_is_guessed(tmp_path, name, command, encoding, line, end):
    (file := tmp_path / name).write_bytes(f"#{end}#{end}{CARD}".encode(encoding))
    run = oracle(*command, file)
    assert run.code == 2 and f"{name}:{line}: this is not text in UTF-8; save it as" in run.err


def test_nor_is_that_of_a_question():
    run = oracle("ask", QUESTION.encode("cp1252").decode(errors="surrogateescape"))
    assert run.code == 2 and "the question is not in UTF-8" in run.err


@pytest.mark.parametrize("retype", TYPING.values(), ids=TYPING)
def test_a_way_of_typing(ends, retype):
    spaces = ends(retype(CARD).encode(), retype(CASE).encode())
    assert {name.title(): at for name, at in spaces.items()} == {"Blank": 4, "Pépite": 3}


@pytest.mark.parametrize("retype", [*TYPING.values(), lambda text: text.replace("; ", "\r")], ids=[*TYPING, "CR"])
def test_a_way_of_typing_a_question(retype):
    case = read_question(game(), retype(QUESTION)).case
    assert ([(racer.card, racer.at) for racer in case.racers], case.dice) == ([("Hare", -1), ("Huge Baby", 4)], (5,))


def test_comments_blank_lines_and_a_colon_after_the_name(ends):
    card = CARD.replace("Pépite\n", "Pépite:\n").replace("\n", "  # why\n\n")
    assert ends(card.encode(), CASE.encode()) == {"Blank": 4, "Pépite": 3}


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('"Say “hi” – it’s\u00a01 × 2 # 3"', "Say “hi” – it’s\u00a01 × 2 # 3"),
        ("“Say “hi” to me”", "Say “hi” to me"),
        ('“Say "hi" to me”', 'Say "hi" to me'),
        ('“Half curly"', "Half curly"),
        ("« Dis « oui » »", "Dis « oui »"),
    ],
)
def test_a_text_keeps_its_own_typography(written, text):
    assert game(f"card Mine\n  text en {written}\n").cards[-1].texts == {"en": text}


def test_a_path_with_backslashes_is_imported(tmp_path):
    (tmp_path / "my cards").mkdir()
    write(tmp_path / "my cards" / "card.rules", CARD)
    rules = write(tmp_path / "all.rules", r'import "my cards\card.rules"')
    assert oracle("ask", "--case", write(tmp_path / "case.json", CASE), "--with", rules).code == 0


def test_whole_numbers_with_a_decimal_point(ends):
    assert ends(CARD.encode(), CASE.replace("4", "4.0").replace("3", "3.0").encode()) == {"Blank": 4, "Pépite": 3}
