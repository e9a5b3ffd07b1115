"""What the what-if page has fields and words for. The page itself is tested in `browser`."""

import pytest

from oracle.book.content import Book
from oracle.book.page_engines import page_engines
from oracle.book.sources import Request
from oracle.book.table_fields import table_fields
from oracle.wording.tables import read_tables
from tests.book.tiny import sack_race
from tests.support import ROOT, game, write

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


def test_bookkeeping_is_what_a_card_quietly_notes_of_nothing_that_players_see():
    grudge = "card Grudge\n  remember my foe: racer\n  when a racer passes me, quietly: set my foe to that racer\n"
    kept = {field.key for field in table_fields(game(grudge)) if field.keepers}
    assert kept == {"copied power", "Copycat: model", "Copycat: last options", "Mastermind: copy was broken"}


def test_a_before_race_power_leans_on_earlier_races():
    program = game()
    given = {(each.key, program.card_name(card)) for each in table_fields(program) for card in each.cards_at_the_start}
    assert given == {("has won a race", "Twin"), ("was dealt", "Egg")}


@pytest.mark.parametrize("part", ["what-if", "print"])
def test_the_phrases_are_all_translated(part):
    english, *others = (read_tables(PHRASES / part / f"{lang}.toml", ["book"])["book"] for lang in ("en", "fr", "de"))
    assert english and all(other.keys() == english.keys() for other in others)


@pytest.mark.slow
def test_a_small_game_has_every_combination_of_readings_and_its_draft_each_by_itself(tmp_path):
    folder = str(sack_race(tmp_path / "game"))
    readings = write(tmp_path / "readings.rules", "reading a\n  options no, yes\nreading b\n  options no, yes\n")
    for with_proofs, more in ((False, []), (True, [("yes", "yes")])):
        book = Book(Request(folder, extra=(readings,), with_proofs=with_proofs))
        built = [(engine["readings"]["a"], engine["readings"]["b"]) for engine in page_engines(book)]
        assert sorted(built) == [("no", "no"), ("no", "yes"), ("yes", "no"), *more]
