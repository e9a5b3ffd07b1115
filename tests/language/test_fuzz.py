"""Whatever a file holds, the command gives a result or messages: never a traceback."""

import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.language.errors import BadInput, Mistake, each_of
from oracle.language.loader import load
from oracle.language.resources import GRAMMAR, RULES
from oracle.language.syntax import Source
from tests.support import COOKBOOK, ROOT, oracle

CARDS = [
    re.sub(r"(?m)^card .*", "card Mine", re.sub(r"(?m)^(#|  (name|text|note|basis) ).*\n", "", file.read_text("utf-8")))
    for file in sorted([*COOKBOOK.glob("*.rules"), *(ROOT / "rules" / "magical-athlete" / "cards").glob("*.rules")])
]
TOKEN = re.compile(r"\n *| *\w+| *\S")
KEYWORDS = {f" {word}" for word in re.findall(r'"([^"\s]+)"', GRAMMAR.read_text("utf-8"))}
TOKENS = sorted(KEYWORDS | {token for card in CARDS for token in TOKEN.findall(card)})
SIGNS = [*"()\"“”„«»#\\:,.'{}[]\t\f\u2028\u00a0²é", *("\n" + " " * indent for indent in range(8))]
FILES = [file.read_text("utf-8") for file in sorted(RULES.rglob("*.rules")) if "cards" not in file.parts]
BARE = (RULES / "starters" / "bare" / "game.rules").read_text("utf-8")
CASE = {
    "track": "wild",
    "racers": [{"card": "Genius", "at": 4, "memory": {"call": 1}}, {"card": "Duelist", "at": 7, "bronze": 1}],
    "dice": [3, 2, 1, 6, 5, 4],
    "choices": [{"by": "Genius", "answer": 3}, {"by": "Duelist", "answer": "Genius"}],
    "turns": 1,
    "state": {},
    "readings": {"conditions": "latched"},
    "editions": ["fr"],
    "expect": {"at": {"Genius": 10}, "tripped": [], "next": "Genius", "memory": {"Genius": {}}, "terms": {}},
}
MINE = json.dumps({"racers": [{"card": "Mine", "at": 4}, {"card": "Scoocher", "at": 6}], "dice": [3] * 9}).encode()

NAMES = st.sampled_from(["Genius", "Blank", "Copycat", "call", "model", "borrowed power", "at", "start", "memory"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 31) | st.floats() | st.text(max_size=4) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)


def assert_result_or_message(case, rules=None):
    with tempfile.TemporaryDirectory() as name:
        (case_file := Path(name) / "case.json").write_bytes(case)
        if rules is None:
            run = oracle("test", case_file)
        else:
            (rules_file := Path(name) / "card.rules").write_bytes(rules)
            run = oracle("ask", "--case", case_file, "--with", rules_file)
    if run.code in (0, 1):
        assert run.out and not run.err
    else:
        assert not run.out and run.err.startswith({2: "error: ", 3: "undecided: "}[run.code])


@st.composite
def garbled_cards(draw):
    tokens = TOKEN.findall(draw(st.sampled_from(CARDS)))
    return garble(draw, tokens, TOKENS, 1)


def garble(draw, tokens, others, times):
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(times):
        at = chance.randrange(len(tokens) + 1)
        tokens[at : at + chance.randint(0, 2)] = chance.choices(others, k=chance.randint(0, 2))
    return "".join(tokens)


@st.composite
def wrecked(draw, texts):
    """With several slips, among them stray signs."""
    tokens = TOKEN.findall(draw(st.sampled_from(texts)))
    return garble(draw, tokens, draw(st.sampled_from([TOKENS, SIGNS, tokens])), draw(st.integers(1, 6)))


@st.composite
def garbled(draw, value):
    """The value with one of its parts, at any depth, replaced."""
    if not value or not isinstance(value, dict | list) or draw(st.integers(0, 7)) == 7:
        return draw(JSON)
    key, copy = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))), value.copy()
    copy[key] = draw(garbled(value[key]))
    return copy


@pytest.mark.slow
@given(st.binary() | st.text().map(str.encode))
def test_any_bytes_as_rules(data):
    assert_result_or_message(MINE, data)


@pytest.mark.slow
@given(garbled_cards())
def test_a_garbled_card(text):
    assert_result_or_message(MINE, text.encode())


@pytest.mark.slow
@given(wrecked(CARDS))
def test_a_wrecked_card(text):
    assert_result_or_message(MINE, text.encode())


def assert_read_or_placed(text, read):
    with tempfile.TemporaryDirectory() as name:
        (path := Path(name) / "game.rules").write_bytes(text.encode())
        try:
            read(path)
        except BadInput as error:
            lines = text.split("\n")
            for place in (each.place for each in each_of(error) if isinstance(each, Mistake)):
                if place.path == str(path):
                    assert 1 <= place.line <= len(lines)
                    assert 1 <= place.column <= len(lines[place.line - 1].expandtabs(4)) + 4


@given(wrecked(FILES))
def test_every_part_of_the_grammar(text):
    assert_read_or_placed(text, Source)


@pytest.mark.slow
@given(wrecked([BARE]))
def test_a_wrecked_game(text):
    assert_read_or_placed(text, lambda path: load(str(path.parent)))


@pytest.mark.slow
@given(wrecked([json.dumps(CASE, indent=1)]))
def test_the_wrecked_text_of_a_case(text):
    assert_result_or_message(text.encode())


@pytest.mark.slow
@given(st.binary())
def test_any_bytes_as_a_case(data):
    assert_result_or_message(data)


@pytest.mark.slow
@given(garbled(CASE))
def test_a_garbled_case(case):
    assert_result_or_message(json.dumps(case).encode())
