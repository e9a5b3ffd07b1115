import json

import pytest
from pypdf import PdfReader

from tests.book.tiny import CASE, ODD_CARD, ODD_NAME, ODD_TEXT, Page, broken_links, draft, edit, pdf_text, sack_race
from tests.support import write

POINTS_A_MILLIMETRE = 72 / 25.4


@pytest.fixture
def folder(tmp_path):
    """Without the two parts that have to be compiled."""
    folder = sack_race(tmp_path / "game")
    write(folder / "book.toml", '[book]\n"leave out" = "strength, what-if"\n')
    return folder


def unspaced(text):
    """A line may break anywhere."""
    return "".join(text.split())


def test_a_cards_odd_characters_stay_text_in_html(tmp_path):
    folder, out = sack_race(tmp_path / "game"), tmp_path / "out"
    assert draft(out, "--game", folder, "--with", write(tmp_path / "odd.rules", ODD_CARD)).code == 0
    assert broken_links(out) == []
    card = Page(next((out / "cards").glob("script*.html")))
    for words in (ODD_NAME, ODD_TEXT, f"Note: {ODD_TEXT}"):
        assert words in card.text
    assert [path.name for path in out.rglob("*.html") if "<script>alert" in Page(path).html] == []


@pytest.mark.parametrize(("format", "file"), [("pdf", "rulebook.pdf"), ("cards", "cards.pdf")])
def test_a_cards_odd_characters_stay_text_in_print(format, file, folder, tmp_path):
    odd = write(tmp_path / "odd.rules", ODD_CARD)
    assert draft(tmp_path / "out", "--game", folder, "--with", odd, "--format", format).code == 0
    printed = unspaced(pdf_text(tmp_path / "out" / file))
    for words in (ODD_NAME, ODD_TEXT, "Whoever passes me trips."):
        assert unspaced(words) in printed
    assert (unspaced("Outcome: Frog on 2 (tripped), Rake on 1.") in printed) == (format == "pdf")


@pytest.mark.parametrize(("paper", "millimetres"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_cards_are_63_by_88_with_backs_behind_them(paper, millimetres, tmp_path):
    extra = write(tmp_path / "mine.rules", 'card Zebra\n  text en "Stripes."\n  modify my main move: +1\n')
    assert draft(tmp_path, "--format", "cards", "--paper", paper, "--with", extra).code == 0
    pages = PdfReader(tmp_path / "cards.pdf").pages
    assert len(pages) == 2 * 5
    assert [side / POINTS_A_MILLIMETRE for side in pages[0].mediabox[2:]] == pytest.approx(millimetres, abs=0.01)

    def starts(page, word):
        found = []

        def note(text, moved, placed, *_):
            if word in text:
                found.append([(moved[at] + placed[at]) / POINTS_A_MILLIMETRE for at in (4, 5)])

        page.extract_text(visitor_text=note)
        return found

    backs = starts(pages[1], "Magical")
    assert (len(backs), backs[0][0] - backs[1][0], backs[0][1] - backs[3][1]) == pytest.approx((9, 63, 88), abs=0.01)
    # The last card is alone on the left of its sheet, so its back is alone on the right.
    ((face, _),), ((back, _),) = starts(pages[-2], "Zebra"), starts(pages[-1], "Magical")
    assert face < millimetres[0] / 3 < 2 * millimetres[0] / 3 < back


@pytest.mark.parametrize(
    ("card", "problem"),
    [
        (f'card Windbag\n  text en "{"and so on " * 70}"\n', "the text of Windbag does not fit"),
        (f'card Windbag\n  text en "{"w" * 60}"\n', "the text of Windbag does not fit"),
        (f'card {"W" * 40}\n  text en "Short."\n', f"the name of {'W' * 40} does not fit"),
    ],
)
def test_what_does_not_fit_on_a_card_is_refused_by_name(card, problem, folder, tmp_path):
    run = draft(tmp_path / "out", "--game", folder, "--with", write(tmp_path / "long.rules", card), "--format", "cards")
    assert run.code == 2
    assert problem in run.err
    assert not (tmp_path / "out").exists()


def test_the_booklet_has_no_caption_without_its_turn_and_no_stub(folder, tmp_path):
    further = CASE | {"id": "further", "why": "Rake has no say.", "dice": [2], "expect": {"at": {"Frog": 3}}}
    write(folder / "cases" / "more.json", json.dumps(further))
    edit(folder / "book.toml", "[book]", '[opening]\n"The goal" = "Hop home first. {The finish}"\n[book]')
    assert draft(tmp_path / "out", "--game", folder, "--format", "pdf").code == 0
    printed = pdf_text(tmp_path / "out" / "rulebook.pdf")
    assert "The goal · Hop home first. 3.2" in printed
    assert printed.count("Frog hops too far.") + printed.count("Rake has no say.") == printed.count("Outcome:") > 2
    assert "Everyday ways" not in printed and "Try this" not in printed


def test_an_example_that_no_longer_holds_fails_the_build(folder, tmp_path):
    edit(folder / "cards" / "frog.rules", "move: +1", "move: +2")
    run = draft(tmp_path / "out", "--game", folder)
    assert run.code == 1
    assert "over-the-rake" in run.err
    assert 'at: expected {"Frog": 2}, got {"Frog": 3}' in run.err
    assert not (tmp_path / "out").exists()


def test_an_expansion_brings_its_cases_and_its_missing_translations_are_reported(folder, tmp_path):
    power = "define it is damp: yes\n  when I stop, if it is damp: take 1 bronze"
    toad = write(tmp_path / "toad.rules", f'card Toad\n  text en "I am slow."\n  {power}\n')
    racers = [{"card": "Toad", "at": 0}, {"card": "Blank", "at": 0}]
    case = CASE | {"id": "slow", "why": "Its own arrival pays.", "racers": racers, "expect": {"at": {"Toad": 1}}}
    write(tmp_path / "toad.json", json.dumps(case))
    write(tmp_path / "book.fr.toml", '[cases]\nslow = "Sa propre arrivée rapporte."\n')
    run = draft(tmp_path / "out", "--game", folder, "--with", toad, "--lang", "fr")
    assert run.code == 0
    lacking = ["the `name` of Toad", "the `text` of Toad", "`it is damp` under", "`over-the-rake` under [cases]"]
    assert [what for what in lacking if f"warning: no `fr` translation of {what}" not in run.err] == []
    assert len(run.err.splitlines()) == len(lacking)
    page = Page(tmp_path / "out" / "cards" / "toad.html").text
    assert "I am slow." in page
    assert "Sa propre arrivée rapporte." in page


@pytest.mark.slow
def test_a_second_build_is_the_same_and_drops_only_its_own_stale_page(tmp_path):
    folder, out = sack_race(tmp_path / "game"), tmp_path / "out"
    draft(out, "--game", folder)
    first = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    draft(out, "--game", folder)
    assert {path: path.read_bytes() for path in first} == first
    write(out / "cards" / "mine.txt", "Mine.")
    (folder / "cards" / "mole.rules").unlink()
    assert draft(out, "--game", folder).code == 0
    assert sorted(path.name for path in (out / "cards").iterdir()) == ["frog.html", "mine.txt", "rake.html"]


@pytest.mark.parametrize(
    ("file", "text", "options", "problem"),
    [
        ("out", "", (), "out: this is not a folder"),
        ("out/index.html", "Mine.", (), "did not write this"),
        ("out/.oracle-book.json", "[", (), "is damaged"),
        ("game/book.toml", "[chapters", (), "this is not TOML"),
        ("game/book.toml", '[chapter]\nA = "1"', (), "did you mean `chapters`?"),
        ("game/book.toml", "[chapters]\nA = 1", (), "each line should read"),
        ("game/book.toml", '[chapters]\nA = "Pasing"', (), "book.toml: no rule `Pasing`; did you mean `Passing`?"),
        ("game/book.toml", '[examples]\nPassing = "over-the-lake"', (), "did you mean `over-the-rake`?"),
        ("game/book.toml", '[opening]\nGo = "Hop. {Pasing}"', (), "did you mean `Passing`?"),
        ("other", "", ("--format", "epub"), "no format `epub`"),
        ("other", "", ("--paper", "b5"), "no paper `b5`"),
        ("other", "", ("--lang", "it"), "no language `it`"),
    ],
)
def test_bad_input(file, text, options, problem, folder, tmp_path):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    write(tmp_path / file, text)
    run = draft(tmp_path / "out", "--game", folder, *options)
    assert (run.code, run.out) == (2, "")
    assert problem in run.err
    assert (tmp_path / file).read_text() == text


def test_a_twist_leaves_the_games_own_examples_standing(folder, tmp_path):
    twist = write(
        tmp_path / "mud.rules", 'twist Mud\n  text en "Nobody moves."\n  modify the main move of a racer: set it to 0\n'
    )
    assert draft(tmp_path / "out", "--game", folder, "--with", twist).code == 0
    write(twist, twist.read_text(encoding="utf-8").replace("twist Mud", 'rule "Mud"'))
    assert draft(tmp_path / "out", "--game", folder, "--with", twist).code == 1
