"""A faulty line is answered with a whole line that loads and means the same, or with none."""

from pathlib import Path

import pytest

from oracle.language import offers
from oracle.language.errors import BadInput, each_of, respelt
from oracle.language.loader import load
from oracle.wording.mistakes import mistake_text
from tests.support import write

ROWS = (Path(__file__).with_name("wrong_lines.txt").read_text(encoding="utf-8")).splitlines()[1:]
OFFERS = {wrong: right.strip().replace("\\n", "\n") for wrong, right in (row.split(" |") for row in ROWS)}
BATCH = 20


def refusal(path, text):
    with pytest.raises(BadInput) as caught:
        load(extra=[write(path, text)])
    return caught.value


@pytest.mark.parametrize("first", range(0, len(OFFERS), BATCH))
def test_the_line_that_is_offered(first, tmp_path, monkeypatch):
    monkeypatch.setattr(offers, "_MOST_LINES", BATCH)
    lines = list(OFFERS)[first : first + BATCH]
    error = refusal(tmp_path / "mine.rules", "".join(f"card Mine {at}\n  {line}\n" for at, line in enumerate(lines)))
    faulty = {each.place.line // 2 - 1 for each in each_of(error)}
    assert [line for at, line in enumerate(lines) if at not in faulty] == [], "these load now; take them off the list"
    found = {lines[at // 2]: offer for (_, at), offer in offers.offers(error).items()}
    assert found == {line: OFFERS[line] for line in lines if OFFERS[line]}


@pytest.mark.slow
def test_an_offer_is_tried_among_the_cards_own_lines(tmp_path):
    card = """
        card Mine
          remember my position: 0 to 3
          when a racer passes me:
            if my position > 1: gain 1 bronze; trip him
          when I stop:
            trip him
          when I trip:
            gain 1 bronze
            make a sandwich
    """
    path = tmp_path / "mine.rules"
    error = refusal(path, card)
    before = path.read_bytes()
    # The second clause names no racer, and the third cannot be shown to load.
    assert list(offers.offers(error).values()) == ["if my position > 1:\n  gain 1 bronze\n  trip him"]
    assert "^\n  This would load:\n    if my position > 1:\n      gain 1 bronze\n" in mistake_text(error)
    assert path.read_bytes() == before
    path.unlink()
    assert offers.offers(error) == {}


@pytest.mark.slow
def test_a_card_written_as_prose(tmp_path):
    card = """
        rule "Perches"
          variable (runner: racer)'s position: 0 to 3
        card Tax Man
          remember my stash: 0 to 5
          whenever a player lands on my square
            That racer loses 1 bronze.
            increase my stash by 1
          at the beginning of my turn, if my position == 3 then go back two squares
    """
    assert list(offers.offers(refusal(tmp_path / "mine.rules", card)).values()) == [
        "when a player lands on my square:",
        "at the beginning of my turn, if my position = 3: go back two squares",
    ]


@pytest.mark.parametrize(
    ("word", "meant"),
    [("trp", "trip"), ("rtip", "trip"), ("pases", "passes"), ("untrip", None), ("strip", None), ("lost", None)],
)
def test_only_a_slip_of_the_keys_is_respelt(word, meant):
    assert respelt(word, ["trip", "pass", "passes", "last", "lose"]) == meant
