"""Expressions and wordings mean what they say."""

import pytest

from tests.support import game, outcome

RACERS = {"Mine": 10, "Blank": 4, "Blank 2": 12, "Blank 3": 12}


@pytest.mark.parametrize(
    ("effect", "distance"),
    [
        ("move me 2 + 3 * 2", 8),
        ("move me (2 + 3) * 2", 10),
        ("move me 9 - 3 - 2", 4),
        ("move me 7 divided by 2", 3),
        ("move me (-7) divided by 2", -4),
        ("move me 2 spaces", 2),
        ("move me 2 spaces back", -2),
        ("move me 1 space forwards", 1),
        ("move 3", 3),
        ("I move 3", 3),
        ("move me the number of racers who are ahead of me", 2),
        ("move me the number of (the racers where their space is even and they are not me)", 3),
        ("move me the highest space among the racers", 12),
        ("move me (the total space among the racers ahead of me) - 10", 14),
        ("move me the space of the nearest racer behind me", 4),
        ("move me (if I am alone and not I am in the lead then 1 else 2)", 1),
        ("for each rival in the other racers: move me 1", 3),
    ],
)
def test_an_effect(effect, distance):
    program = game(f"card Mine\n  instead of my main move:\n    {effect}\n")
    assert outcome(program, RACERS).summary()["at"]["Mine"] == 10 + distance


def test_a_memory_is_held_to_its_range():
    program = game("""
        card Mine
          remember my count: 0 to 3
          instead of my main move:
            add 9 to my count
            move me my count
    """)
    assert outcome(program, RACERS).summary()["at"]["Mine"] == 13


def test_a_card_for_an_edition_replaces_the_printed_one():
    errata = """
        card Gunk
          for edition 2026
          modify the main move of another racer: -2
    """
    ends = [outcome(game(errata, edition), {"Blank": 4, "Gunk": 0}, dice=[5]) for edition in ("fr", "2026")]
    assert [each.summary()["at"]["Blank"] for each in ends] == [8, 7]
