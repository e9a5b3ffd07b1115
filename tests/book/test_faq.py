from oracle.book.clearance import Clearance
from oracle.book.content import Book
from oracle.book.faq import faq
from oracle.book.sources import Request
from oracle.check.findings import Finding
from oracle.engine.cases import parse_case
from tests.support import write

GRUDGE = """
    card Grudge
      name fr "Rancunier"
      remember my foe: racer
      word "foe" fr "ennemi"
      remember my spite: 0 to 3
      when a racer stops, if that racer is my foe and my spite > 0, twice per race:
        move me 1
"""


def test_a_french_leaflet_translates_what_a_card_remembers_and_names_what_it_cannot(tmp_path):
    book = Book(Request("magical-athlete", None, {}, (write(tmp_path / "grudge.rules", GRUDGE),), lang="fr"))
    grudge = {"card": "Grudge", "at": 4, "memory": {"foe": "Blank", "uses": 1, "spite": 2}}
    witness = parse_case({"racers": [{"card": "Blank", "at": 0}, grudge], "dice": [2]})
    finding = Finding("order", "note", ("Grudge",), ("mild",), "", witness)
    (entry,) = faq(book, [book.card("Grudge")], Clearance([finding]))
    position = entry["answers"][0]["examples"][0]["position"]
    assert "Quidam en 0, Rancunier en 4 (ennemi : Quidam, utilisations : 1 et spite : 2)" in position
    assert list(book.language.missing) == ['`spite`, by a line `word "spite" fr "…"`']
