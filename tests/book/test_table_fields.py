"""What the what-if page has fields and words for. The page itself is tested in `browser`."""

import pytest

from oracle.book.table_fields import table_fields
from oracle.wording.tables import read_tables
from tests.support import ROOT, game

PHRASES = ROOT / "oracle" / "book" / "phrases"


def test_every_lasting_memory_has_a_field_that_its_card_shows():
    program = game()
    shown = {(field.key, program.card_name(card)) for field in table_fields(program) for card in field.cards}
    assert shown == {
        ("borrowed power", "Egg"),
        ("borrowed power", "Twin"),
        ("copied power", "Copycat"),
        ("Copycat: model", "Copycat"),
        ("Copycat: last options", "Copycat"),
        ("Mastermind: tip", "Mastermind"),
        ("Mastermind: copy was broken", "Mastermind"),
    }
    offered = {field.key for field in table_fields(program) if field.is_offered}
    assert {"race number", "owner", "silenced"} <= offered
    assert not offered & {"winner", "runner-up", "stage", "has had a turn", "race closing"}


@pytest.mark.parametrize("part", ["what-if", "print"])
def test_the_phrases_are_all_translated(part):
    english, *others = (read_tables(PHRASES / part / f"{lang}.toml", ["book"])["book"] for lang in ("en", "fr", "de"))
    assert english and all(other.keys() == english.keys() for other in others)
