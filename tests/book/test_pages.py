"""The built-in game's book, in each language. Any warning from Sphinx fails a build."""

import re

import pytest

from oracle.book.content import Book
from oracle.book.sources import Request
from oracle.wording.tables import read_tables
from tests.book.tiny import Page, broken_links, draft
from tests.support import ROOT, game


# One test for each build, so that parallel workers never make the same one twice.
def test_the_english_book(tmp_path):
    run = draft(tmp_path, "--json")
    assert (run.code, run.err, run.json["missing_translations"]) == (0, "", [])
    assert broken_links(tmp_path) == []

    chapters = re.findall(r"rules/\d+-([a-z-]+)\.html", Page(tmp_path / "index.html").html)
    learnt = ["box-and-set-up", "the-draft", "a-race", "a-turn", "terms", "special-spaces", "scoring", "doubles"]
    assert [chapter for chapter in dict.fromkeys(chapters) if chapter in learnt] == learnt
    rules = " ".join(Page(path).text for path in (tmp_path / "rules").iterdir())
    assert [rule.name for rule in game().rules if rule.texts["en"] not in rules] == []

    moving = Page(tmp_path / "rules" / "6-moving.html")
    assert "In edition 2026 To pass a racer is to begin a move on one side" in moving.text
    assert "Basis: source fr, reading" in moving.text
    assert re.search(r'<summary>Formal text</summary>.*?<span class="k">define</span>', moving.html, re.DOTALL)

    turn = Page(tmp_path / "rules" / "4-a-turn.html")
    assert "Outcome: Romantic on 7 (tripped), Scoocher on 3, Banana on 2." in turn.text
    for board in ("Romantic on 0; Scoocher on 1; Banana on 2", "Romantic on 7, tripped; Scoocher on 3; Banana on 2"):
        assert f'aria-label="mild; {board}"' in turn.html

    assert len(list((tmp_path / "cards").iterdir())) == len(game().cards)
    magician = Page(tmp_path / "cards" / "magician.html").text
    for part in ("If I wish, reroll.", "At most twice a turn.", "The last roll stands", "The third roll stands."):
        assert part in magician
    assert re.search(r"Number \d+ of 36\. Of [\d,]+ races it won \d+\.\d%", magician)
    cell = re.search(r'href="([^"]+)#([^"]+)" title="Alchemist and Gunk · ', Page(tmp_path / "interactions.html").html)
    assert cell.groups() == ("cards/alchemist.html", "example-alchemist-then-gunk")
    assert "claims nothing as proved" in Page(tmp_path / "proofs.html").text
    assert "trip · A trip does not cut a move short" in Page(tmp_path / "glossary.html").text


def test_the_french_book_is_whole(tmp_path):
    run = draft(tmp_path, "--lang", "fr", "--json")
    assert (run.code, run.json["missing_translations"]) == (0, [])
    assert broken_links(tmp_path) == []
    banana = Page(tmp_path / "cards" / "banana.html")
    assert '<html lang="fr"' in banana.html
    assert "Chaque fois qu'un autre athlète me dépasse, cet athlète trébuche." in banana.text


@pytest.mark.parametrize("lang", ["fr", "de"])
def test_the_books_own_phrases_are_all_translated(lang):
    tables = ("book", "checks", "mending")
    english, other = (read_tables(ROOT / "oracle/book/phrases" / f"{each}.toml", tables) for each in ("en", lang))
    assert english["book"].keys() == other["book"].keys()


def test_a_switched_reading_leaves_out_the_cases_that_it_changes():
    book = Book(Request("magical-athlete", readings={"conditions": "latched"}, with_proofs=False))
    shown = [example.case.id for example in book.examples_of(book.contents.rule("Conditions"))]
    assert shown == ["passing-stays-true"]
