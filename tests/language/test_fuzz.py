"""Whatever a file holds, the command gives a result or one message: never a traceback."""

import json
import re
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from oracle.language.resources import GRAMMAR
from tests.support import COOKBOOK, ROOT, oracle

CARDS = [
    re.sub(r"(?m)^card .*", "card Mine", re.sub(r"(?m)^(#|  (name|text|note|basis) ).*\n", "", file.read_text("utf-8")))
    for file in sorted([*COOKBOOK.glob("*.rules"), *(ROOT / "rules" / "magical-athlete" / "cards").glob("*.rules")])
]
TOKEN = re.compile(r"\n *| *\w+| *\S")
KEYWORDS = {f" {word}" for word in re.findall(r'"([^"\s]+)"', GRAMMAR.read_text("utf-8"))}
TOKENS = sorted(KEYWORDS | {token for card in CARDS for token in TOKEN.findall(card)})
CASE = {
    "track": "wild",
    "racers": [{"card": "Genius", "at": 4, "memory": {"call": 1}}, {"card": "Duelist", "at": 7, "bronze": 1}],
    "dice": [3, 2, 1, 6, 5, 4],
    "choices": [{"by": "Genius", "answer": 3}, {"by": "Duelist", "answer": "Genius"}],
    "turns": 1,
    "editions": ["fr"],
    "expect": {"at": {"Genius": 10}, "tripped": [], "next": "Genius"},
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
    at = draw(st.integers(2, len(tokens) - 1))
    tokens[at : at + draw(st.integers(0, 2))] = draw(st.lists(st.sampled_from(TOKENS), max_size=2))
    return "".join(tokens)


@st.composite
def garbled(draw, value):
    """The value with one of its parts, at any depth, replaced."""
    if not value or not isinstance(value, dict | list) or draw(st.integers(0, 7)) == 7:
        return draw(JSON)
    key, copy = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))), value.copy()
    copy[key] = draw(garbled(value[key]))
    return copy


@given(st.binary() | st.text().map(str.encode))
def test_any_bytes_as_rules(data):
    assert_result_or_message(MINE, data)


@given(garbled_cards())
def test_a_garbled_card(text):
    assert_result_or_message(MINE, text.encode())


@given(st.binary())
def test_any_bytes_as_a_case(data):
    assert_result_or_message(data)


@given(garbled(CASE))
def test_a_garbled_case(case):
    assert_result_or_message(json.dumps(case).encode())
