"""Which effects after a choice need its pick."""

import pytest

from tests.check.checking import card, check, empty_choice, found


@pytest.mark.parametrize(
    ("effect", "findings"), [("move me 1", [("empty-choice", "warning", "Mine")]), ("trip my idol", [])]
)
def test_a_pick_that_is_remembered_is_needed_only_by_what_reads_it(effect, findings):
    choice = "  choose star from the racers ahead of me", "  set my idol to star"
    text = card("remember my idol: racer", "at the start of my turn:", *choice, f"  {effect}")
    assert found(check(empty_choice, text)) == findings
