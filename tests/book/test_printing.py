"""An expansion for the printer: its cards, their pages, and its leaflet."""

import json
import shutil
from pathlib import Path

import matplotlib
import pytest
from PIL import Image
from pypdf import PdfReader

from tests.book.tiny import ODD_CARD, ODD_NAME, ODD_TEXT, edit, pdf_text, sack_race
from tests.support import oracle, write

POINTS_A_MILLIMETRE = 72 / 25.4
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
TOAD = 'card Toad\n  text en "My main move is +1."\n  modify my main move: +1\n'
TWIST = 'twist Tailwind\n  text en "Every main move is +1."\n  modify a racer\'s main move: +1\n'
LOOPS = """
    card Yo-yo
      text en "When I stop, I move back 1, and then I move 1."
      when I stop, if my space > 0:
        move me back 1
        move me 1
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return sack_race(tmp_path_factory.mktemp("game"))


@pytest.fixture
def new(tmp_path):
    (tmp_path / "new").mkdir()
    write(tmp_path / "new" / "toad.rules", TOAD)
    return tmp_path / "new"


@pytest.fixture
def book(game, new, tmp_path):
    def build(format, *options):
        return oracle("book", "--game", game, "--with", new, "--out", tmp_path / "out", "--format", format, *options)

    return build


def label(new, *lines):
    write(new / "toad.rules", TOAD + "".join(f"  {line}\n" for line in lines))


def picture(path, size=(700, 420), **options):
    Image.new("RGB", size, "green").save(path, **options)


def test_an_expansion_has_a_page_for_each_face_and_back_with_its_boxes(book, new, tmp_path):
    label(new, 'art "toad.png"', f'flavour en "{ODD_TEXT[:25]} #x $y$"')
    picture(new / "toad.png")
    picture(new / "back.jpg", (830, 1120))
    shutil.copy(FONTS / "DejaVuSans.ttf", new / "mine.ttf")
    write(new / "twists.rules", TWIST)
    write(new / "print.toml", '[name]\nen = "Pond"\n[cards]\nborder = "#00f"\nfont = "mine.ttf"\nback = "back.jpg"\n')
    run = book("card-pages", "--expansion", "--no-proofs")
    assert (run.code, run.err) == (0, "")
    pages = toad, back, twist, twists_back = PdfReader(tmp_path / "out" / "card-pages.pdf").pages
    for page in pages:
        boxes = ([side / POINTS_A_MILLIMETRE for side in page[name]] for name in ("/TrimBox", "/BleedBox", "/MediaBox"))
        assert [side for box in boxes for side in box] == pytest.approx([3, 3, 66, 91, *[0, 0, 69, 94] * 2], abs=0.01)
    words = "".join(toad.extract_text().split())
    assert all(each in words for each in ("Toad", "Mymainmoveis+1.", "<script>alert(2)</script>#x$y$", "Pond", "DRAFT"))
    assert [{each.image.size for each in page.images} for page in (toad, back)] == [{(700, 420)}, {(830, 1120)}]
    assert b"0 0 1 sc" in toad.get_contents().get_data()
    assert any("DejaVuSans" in font["/BaseFont"] for font in toad["/Resources"]["/Font"].values())
    assert "Tailwind" in twist.extract_text() and "Twist" in twists_back.extract_text()


def test_only_the_expansion_leaves_out_the_box(book, tmp_path):
    for options, has_box in (([], True), (["--expansion"], False)):
        assert book("cards", "--no-proofs", *options).code == 0
        printed = pdf_text(tmp_path / "out" / "cards.pdf")
        assert ("Toad" in printed, "Frog" in printed) == (True, has_box)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--expansion"], "--expansion goes with --format cards"),
        (["--expansion", "--format", "cards"], "--expansion needs the new cards"),
        (["--format", "leaflet"], "a leaflet needs the new cards"),
    ],
)
def test_an_expansion_needs_its_cards_and_a_format(options, problem, tmp_path):
    run = oracle("book", "--out", tmp_path / "out", *options)
    assert run.code == 2 and problem in run.err


@pytest.mark.parametrize("name", ["../private.png", "link.png", "linked/private.png", "{outside}", "..\\private.png"])
def test_a_picture_is_read_only_from_the_cards_own_folder(name, book, new, tmp_path):
    picture(private := tmp_path / "private.png")
    (new / "link.png").symlink_to(private)
    (new / "linked").symlink_to(tmp_path)
    label(new, f'art "{name.format(outside=private.as_posix())}"')
    run = book("cards", "--expansion", "--no-proofs")
    assert run.code == 2 and "Toad's picture" in run.err and "leads outside the folder" in run.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ('font = "../private.ttf"', "the font `../private.ttf` leads outside"),
        ('back = "../private.png"', "the back `../private.png` leads outside"),
        ('font = "toad.rules"', "is not a TrueType or OpenType font"),
        ('back = "toad.rules"', "is not a whole PNG or JPEG"),
        ('border = "blue"', "the border `blue` is no colour"),
        ('boarder = "#00f"', "Did you mean `border`"),
    ],
)
def test_a_wrong_setting_is_named(settings, problem, book, new, tmp_path):
    shutil.copy(FONTS / "DejaVuSans.ttf", tmp_path / "private.ttf")
    picture(tmp_path / "private.png")
    write(new / "print.toml", f"[cards]\n{settings}\n")
    run = book("cards", "--expansion", "--no-proofs")
    assert run.code == 2 and "print.toml" in run.err and problem.lower() in run.err.lower()


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('art "gone.png"', "`gone.png` is missing"),
        ('flavour en "Croak \U000f0001"', "has a glyph for \U000f0001 (U+F0001)"),
    ],
)
def test_only_a_draft_is_printed_without_a_picture_or_a_glyph(line, problem, book, new, tmp_path):
    label(new, line)
    run = book("cards", "--expansion")
    assert run.code == 2 and "toad.rules" in run.err and problem in run.err
    assert not (tmp_path / "out").exists()
    run = book("cards", "--expansion", "--no-proofs")
    assert run.code == 0 and problem in run.err


def test_a_coarse_picture_and_a_glyph_of_another_font_are_named(book, new):
    label(new, 'art "toad.jpg"', 'flavour en "Кря"')
    # It would be fine, but its camera says that it stands on its side.
    (turned := Image.Exif())[274] = 6
    picture(new / "toad.jpg", exif=turned)
    shutil.copy(FONTS / "cmr10.ttf", new / "mine.ttf")
    write(new / "print.toml", '[cards]\nfont = "mine.ttf"\n')
    coarse, borrowed = book("cards", "--expansion", "--no-proofs", "--json").json["warnings"]
    assert "Toad's picture `toad.jpg` prints at 190 dpi" in coarse
    assert "Toad: cmr10 has no glyph for К (U+041A cyrillic capital letter ka)" in borrowed


@pytest.mark.slow
def test_a_card_with_an_error_is_printed_once_that_is_accepted_and_the_leaflet_explains_it(book, new, tmp_path):
    write(new / "yo-yo.rules", LOOPS)
    write(new / "odd.rules", ODD_CARD.replace("  modify my main move: +2\n", ""))
    run = book("cards", "--expansion", "--json")
    assert (run.code, run.json["not_printed"]) == (1, ["Yo-yo"])
    assert "not printed: Yo-yo: Yo-yo loops for ever on its own (loop-yoyo)" in run.err
    printed = pdf_text(tmp_path / "out" / "cards.pdf")
    assert "Toad" in printed and "Yo-yo" not in printed and "DRAFT" not in printed
    assert book("leaflet").code == 1
    assert "Yo-yo" not in pdf_text(tmp_path / "out" / "leaflet.pdf")

    assert book("cards", "--expansion", "--no-proofs").code == 0
    draft = pdf_text(tmp_path / "out" / "cards.pdf")
    assert "Yo-yo" in draft and draft.count("DRAFT") == 3

    ids = [line.rpartition("(")[2].rstrip(")") for line in run.err.splitlines() if line.startswith("not printed")]
    accepted = [{"id": each, "reason": "Once is *enough* #x."} for each in ids]
    write(new / "accepted.findings", json.dumps({"format": 1, "accepted": accepted}))
    assert book("leaflet").code == 0
    leaflet = "".join(pdf_text(tmp_path / "out" / "leaflet.pdf").split())
    for words in (
        "What about an endless loop with Yo-yo?",
        "Once is *enough* #x.",
        "Back to step",
        ODD_NAME,
        f"Note: {ODD_TEXT}",
    ):
        assert "".join(words.split()) in leaflet

    # The check that was kept must not outlive the rule that it was about.
    (new / "accepted.findings").unlink()
    edit(
        new / "toad.rules",
        "modify my main move: +1",
        "when I stop, if my space > 0:\n    move me back 1\n    move me 1",
    )
    assert set(book("card-pages", "--expansion", "--json").json["not_printed"]) == {"Toad", "Yo-yo"}


@pytest.mark.slow
def test_a_twist_with_an_error_holds_back_all_that_was_checked_under_it(book, new, tmp_path):
    rule = "  when a racer stops, if that racer's space > 0:\n    move that racer back 1\n    move that racer 1\n"
    write(new / "twists.rules", f'twist Quake\n  text en "Whoever stops moves back 1, and then moves 1."\n{rule}')
    run = book("cards", "--expansion", "--json")
    assert (run.code, run.json["files"], run.json["not_printed"]) == (1, [], ["Toad", "Quake"])
    assert not (tmp_path / "out").exists()
