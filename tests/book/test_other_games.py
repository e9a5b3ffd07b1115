"""The books of the games that have boards, tables and assumptions of their own."""

import re
import shutil

import pytest

from oracle.book.content import Book
from oracle.book.pages import Pages
from oracle.book.sources import Request
from oracle.language.errors import BadInput
from oracle.wording.board import Pawn
from oracle.wording.phrases import phrases_of
from tests.book.tiny import Page, broken_links, draft
from tests.support import ROOT


def pages(game, lang="en", **more):
    return Pages(Book(Request(game, lang=lang, with_proofs=False, **more)))


def corners(svg):
    found = re.findall(r'data-space="(\d+)" transform="translate\((\d+) (\d+)\)"', svg)
    return {int(space): (int(x), int(y)) for space, x, y in found}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "lang", "said"),
    [
        ("office-tower", "fr", "Nous comptons par employé et par carte"),
        ("jerrycan-race", "fr", "Nous prenons « n'importe quelle carte » à la lettre"),
        ("biathlon", "de", "Sprint, Staffel und Saison fehlen"),
    ],
)
def test_the_book_is_whole_in_the_sources_language(game, lang, said, tmp_path):
    run = draft(tmp_path, "--game", game, "--lang", lang, "--json")
    assert (run.code, run.json["missing_translations"]) == (0, [])
    assert broken_links(tmp_path) == []
    assert said in Page(tmp_path / "index.html").text + Page(tmp_path / "assumptions.html").text


def test_the_steps_have_the_same_phrases_in_each_language():
    assert phrases_of("en").keys() == phrases_of("fr").keys() == phrases_of("de").keys()
    assert phrases_of("de")["and"] == "und"


def test_assumptions_and_ambiguities_are_listed():
    parts = pages("office-tower").build("page", "assumptions").children
    gaps, cards, borrowed, ambiguities = (part.astext() for part in parts[2:])
    assert "7.2 Wet floor · An employee who stops" in gaps and "Tower: office" in gaps and "Promotion" not in gaps
    assert cards.count(" · ") == 17
    assert "5.6 Stopping" in borrowed and "5.6" not in gaps
    assert "We take it that a larger number will do." in ambiguities


def test_what_is_borrowed_does_not_speak_of_the_other_game():
    tower = pages("office-tower")
    assert "Warps count" in tower.book.card("Baba Yaga").notes["en"][0]
    assert "Warps count" not in tower.build("card", "Baba Yaga").astext()
    roll = tower.build("rule", "The roll").astext()
    assert "usual reading" not in roll
    assert roll.count("action throw the die:") == 1 and "roll other" in roll


def test_an_example_shows_the_table_and_its_assumptions():
    text = pages("jerrycan-race").build("example", "the-number-is-the-distance").astext()
    before, after = text.split("After")
    assert "Green · jerrycan = 0" in before and "Green · jerrycan = 3" in after
    assert "This rests on what is assumed: 1.3, 1.4, track basic" in after


def test_a_rule_shows_the_cases_that_are_written_for_it():
    biathlon = pages("biathlon")
    examples = biathlon.book.examples_of(biathlon.book.contents.rule("5.4"))
    assert [each.case.id for each in examples] == ["blockade", "going-round", "no-blockade"]
    assert "easy mode · competition = on" in biathlon.build("example", "a-second-deck").astext()
    modes = biathlon.build("page", "editions").astext()
    assert all(f"{name} · " in modes for name in ("easy", "medium", "hard", "competition"))


def test_the_shapes_of_the_boards():
    def drawn(game, *pawns):
        book = pages(game).book
        return book.boards.whole(book.program.tracks[-1], pawns)

    floors = corners(drawn("office-tower"))
    assert len({x for x, _ in floors.values()}) == 1
    assert sorted(floors, key=lambda floor: -floors[floor][1]) == list(range(17))

    ring = corners(drawn("jerrycan-race"))
    gaps = [sum(abs(a - b) for a, b in zip(ring[at], ring[(at + 1) % 20], strict=True)) for at in range(20)]
    assert len(set(ring.values())) == 20 and max(gaps) < 70

    course = drawn("biathlon", Pawn("Mid", 3, lane=0), Pawn("Left", 3, lane=1), Pawn("Right", 3, lane=2))
    row = course.split('data-space="3"')[1].split("data-space")[0]
    assert re.findall(r">(\w\w)</text></g>", row)[:3] == ["Le", "Mi", "Ri"]
    assert "data-lane" not in course.split('data-space="12"')[1].split("data-space")[0]
    assert all(f">{words}<" in course for words in ("uphill", "ice", "Range", "Penalty loop", "Home straight"))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('[book]\n"leave out" = "strenght"', "did you mean `strength`"),
        ('[board]\nshap = "ring"', "did you mean `shape`"),
        ('[board]\nshape = "towr"', "did you mean `tower`"),
        ('[board]\nlanes = "jerrycan: 1, 2"', "no variable of a racer `jerrycan`"),
        ('[board]\n"all lanes" = "oyl"', "no marking `oyl`"),
        ('[stretches]\nLap = "1 to 20"', "spaces from 0 to 19"),
        ("[colours]\nRed = '\"/><script>'", "is no colour"),
        ('[colours]\nRedd = "#ff0000"', "did you mean `Red`"),
        ('[phrases]\ncardz = "Cars"', "no phrase `cardz`"),
        ('[phrases]\nracers = "{many} cars"', "has no {many}"),
    ],
)
def test_a_mistake_in_book_toml_is_named(text, problem, tmp_path):
    folder = shutil.copytree(ROOT / "rules" / "jerrycan-race", tmp_path / "game")
    (folder / "book.toml").write_text(text)
    with pytest.raises(BadInput, match=r"book\.toml: under") as error:
        pages(str(folder)).book.prepare()
    assert problem in str(error.value)
