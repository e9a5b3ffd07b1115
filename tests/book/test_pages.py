"""The built-in game's book, in each language. Any warning from Sphinx fails a build."""

import re

import pytest

from oracle.book.arrangement import Arrangement
from oracle.book.content import Book
from oracle.book.language import Language
from oracle.book.sources import Request
from oracle.wording.tables import read_tables
from tests.book.english import Words, english_in, said_by_scripts
from tests.book.tiny import Page, broken_links, draft
from tests.support import ROOT, game

ANNOTATIONS = re.compile(r'<details class="annotations.*?</section>', re.DOTALL)


# One test for each build, so that parallel workers never make the same one twice.
@pytest.mark.slow
def test_the_english_book(tmp_path, monkeypatch):
    # Its engines take seconds to compile, and the French book has the page and the links to it.
    monkeypatch.setattr(Arrangement, "wants", lambda self, part: part not in ("what-if", "assumptions"))
    run = draft(tmp_path, "--json")
    assert (run.code, run.err, run.json["missing_translations"]) == (0, "", [])
    assert broken_links(tmp_path) == []

    assert (
        next(each for each in Page(tmp_path / "index.html").addresses if each.endswith("race.html"))
        == "first-race.html"
    )
    opening = Page(tmp_path / "first-race.html").text
    for words in (
        "The goal",
        "four cards",
        "roll the die and move forward",
        "compulsory",
        "Blank is a racer with no power",
    ):
        assert words in opening
    rules = " ".join(Page(path).text for path in (tmp_path / "rules").iterdir())
    assert [rule.name for rule in game().rules if rule.texts["en"] not in rules] == []

    unfolded = " ".join(ANNOTATIONS.sub("", Page(path).html) for path in (tmp_path / "rules").glob("[0-9]*"))
    assert re.findall("happening|its own chain|negative-move|Elsewhere|other-rules", unfolded) == []
    for fact in (
        "move your racer forward as many",
        "team of four racers",
        "is compulsory",
        "does not cut a move short",
    ):
        assert fact in unfolded
    assert re.search(r'<h2 id="F">.*?Finish, the.*?<h2 id="G">', Page(tmp_path / "genindex.html").html, re.DOTALL)

    moving = Page(tmp_path / "rules" / "5-moving.html")
    assert "Example edition 2026 Being kicked back over Banana is passing it." in moving.text
    assert "In edition 2026 To pass a racer is to begin a move on one side" in moving.text
    assert "Basis: source fr, reading" in moving.text
    assert re.search(r'<summary>Formal text</summary>.*?<span class="k">define</span>', moving.html, re.DOTALL)

    turn = Page(tmp_path / "rules" / "4-a-turn.html")
    assert "Outcome: Romantic on 7 (tripped), Scoocher on 3, Banana on 2." in turn.text
    for board in ("Romantic on 0; Scoocher on 1; Banana on 2", "Romantic on 7, tripped; Scoocher on 3; Banana on 2"):
        assert f'aria-label="mild; {board}"' in turn.html

    assert len(list((tmp_path / "cards").iterdir())) == len(game().cards)
    magician = Page(tmp_path / "cards" / "magician.html").text
    for part in ("What the rule really says", "twice", "The last roll stands", "The third roll stands."):
        assert part in magician
    assert re.search(r"Number \d+ of 36\. Of [\d,]+ races it won \d+\.\d%", magician)
    for card in (tmp_path / "cards").iterdir():
        in_sight = re.sub(r"<details.*?</details>", "", Page(card).html, flags=re.DOTALL)
        assert re.findall("power happening|known leaders|laid out by hand|I take note of", in_sight) == [], card.name
    assert "I set the known leaders" in Page(tmp_path / "cards" / "copycat.html").text
    centaur = Page(tmp_path / "cards" / "centaur.html").text
    assert centaur.index("Under other rules than this book's") < centaur.index("The kicks go by seat")
    assert "the book's own reading" in Page(tmp_path / "cards" / "party-animal.html").text
    assert "Mastermind · tip = Blank." in Page(tmp_path / "cards" / "mastermind.html").text
    assert "Twin has the power of" in Page(tmp_path / "cards" / "twin.html").text
    pairs = Page(tmp_path / "interactions.html")
    assert "pair-alchemist--gunk" in pairs.ids and "Pairs are not searched in a draft" in pairs.text
    assert "claims nothing as proved" in Page(tmp_path / "proofs.html").text
    assert "trip · A trip does not cut a move short" in Page(tmp_path / "glossary.html").text


@pytest.mark.slow
def test_the_french_book_is_whole(tmp_path):
    run = draft(tmp_path, "--lang", "fr", "--json")
    assert (run.code, run.json["missing_translations"]) == (0, [])
    assert broken_links(tmp_path) == []
    shown = [text for path in tmp_path.rglob("*.html") for text in Words(path.read_text(encoding="utf-8")).texts]
    assert english_in([*shown, *said_by_scripts(tmp_path)], game(), "fr") == []
    assert len(english_in(["Blank en 3", "Avec negative-move", "Loops", "le dé or the die"], game(), "fr")) == 4
    banana = Page(tmp_path / "cards" / "banana.html")
    assert '<html lang="fr"' in banana.html
    assert "Chaque fois qu'un autre athlète me dépasse, cet athlète trébuche." in banana.text


@pytest.mark.parametrize("lang", ["fr", "de"])
def test_the_books_own_phrases_are_all_translated(lang):
    tables = ("book", "checks", "mending")
    english, other = (read_tables(ROOT / "oracle/book/phrases" / f"{each}.toml", tables) for each in ("en", lang))
    assert english["book"].keys() == other["book"].keys()


@pytest.mark.slow
def test_a_switched_reading_leaves_out_the_cases_that_it_changes():
    book = Book(Request("magical-athlete", readings={"conditions": "latched"}, with_proofs=False))
    shown = [example.case.id for example in book.examples_of(book.contents.rule("Conditions"))]
    assert shown == ["passing-stays-true"]


@pytest.mark.parametrize("name", ["magical-athlete", "office-tower", "jerrycan-race", "biathlon"])
def test_a_book_opens_with_a_first_race_and_numbers_its_rules_in_reading_order(name):
    contents = Book(Request(name)).contents
    assert contents.opening[0].title == "The goal" and all(lesson.rules for lesson in contents.opening)
    numbers = [rule.number.split(".") for chapter in contents.chapters for rule in chapter.rules if rule.number]
    assert numbers == sorted(numbers, key=lambda parts: list(map(int, parts)))


@pytest.mark.parametrize(
    ("lang", "name", "filed"),
    [
        ("en", "The finish", "Finish, the"),
        ("en", "Ahead", "Ahead"),
        ("fr", "L'arrêt", "Arrêt, l'"),
        ("fr", "Larbin", "Larbin"),
    ],
)
def test_the_index_files_a_name_without_its_article(lang, name, filed):
    assert Language(lang, [], Arrangement("nowhere")).filed(name) == filed
