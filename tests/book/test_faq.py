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


def answer(tmp_path, lang="en"):
    twist = 'twist Tide\n  name fr "Marée"\n  modify a racer\'s main move: +1\n'
    book = Book(Request("magical-athlete", extra=(write(tmp_path / "tide.rules", twist),), lang=lang))
    witness = parse_case({"racers": [{"card": "Blank", "at": 29}, {"card": "Stickler", "at": 29}], "dice": [2]})
    finding = Finding("stall", "error", ("Stickler",), ("mild",), "Stuck", witness, accepted="Shake hands.")
    (entry,) = faq(book, book.twists, Clearance([finding]))
    return entry["answers"][0], list(book.language.missing)


def test_an_answer_explains_a_blank_names_a_twist_once_and_names_the_rule_for_a_stuck_race(tmp_path):
    given, _ = answer(tmp_path)
    assert given["rule"] == "The rule “Nobody can finish” says when a race is called off."
    assert "Blank is a racer with no power." in given["examples"][0]["position"]
    assert given["examples"][0]["steps"][0] == "1. Tide changes the main move from 2 to 3."


def test_a_reason_is_translated_under_checks_or_named_as_missing(tmp_path):
    given, missing = answer(tmp_path, "fr")
    assert (given["ruling"], missing) == ("Shake hands.", ["`Shake hands.` under [checks] in book.fr.toml"])
    write(tmp_path / "book.fr.toml", '[checks]\n"Shake hands." = "Serrez-vous la {main}."\n')
    given, missing = answer(tmp_path, "fr")
    assert (given["ruling"], missing) == ("Serrez-vous la {main}.", [])
