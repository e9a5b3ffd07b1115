"""Which numbers of a text state the limit of a counter."""

import pytest

from tests.check.checking import card, check, found, ranges


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("Each time that I roll a 3, I get a coin.", [("range", "warning", "Mine")]),
        ("Each time that I roll a 3, I get a coin, up to 3.", []),
        ("Each time that I roll a 3, I get a coin: 3 is my lucky number.", [("range", "warning", "Mine")]),
        ("Each time that I roll at most 3, I get a coin.", [("range", "warning", "Mine")]),
    ],
)
def test_a_number_that_means_something_else_states_no_limit(text, findings):
    lines = f'text en "{text}"', "remember my coins: 0 to 3", "when I roll 3:", "  add 1 to my coins"
    assert found(check(ranges, card(*lines))) == findings
