import contextlib
import csv
import datetime
import io
import os
import shutil
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.authoring.catalogue import Catalogue
from oracle.authoring.labels import TEXT, Change, Label, changed_files
from oracle.authoring.sheet import read_sheet
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput
from oracle.language.resources import RULES
from oracle.wording.spreadsheets import csv_file, guarded, printable, unguarded
from tests.support import oracle, started, write

CARDS = """\
# My cards.
card Ox   # the big one
\tname fr  "Bœuf"
\tTEXT EN “I roll, then rest.”  # "draft"

\twhen I roll 1: take 1 bronze
card Fox
    text en "+1 to \\"my\\" move; -1 if not."
    modify my main move: +1
card Fox
    for edition 2026
    text en "=2"\
"""
ERROR_VALUES = (
    "#WERT!",
    "#NV",
    "#N/A",
    "#NOM ?",
    "#¡DIV/0!",
    "#Н/Д",
    "#ИМЯ?",
    "#名前?",
    "#NÁZEV?",
    "####",
    "Fehler:502",
)
SAMPLES = Path(__file__).parent / "sheets"
MINE, SHEET = Path("mine.rules"), Path("texts.csv")


@pytest.fixture(autouse=True)
def here(tmp_path_factory, monkeypatch):
    """The same folder for each test, and a file that is not brand new, so that the cache has its game."""
    folder = tmp_path_factory.getbasetemp() / "texts"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    monkeypatch.chdir(folder)
    MINE.write_bytes(CARDS.encode())
    os.utime(MINE, (0, 0))


def export(*options):
    return oracle("cards", MINE, "--export", SHEET, *options)


def take_in(content=None, *options):
    if content is not None:
        SHEET.write_bytes(content if isinstance(content, bytes) else content.encode())
    return oracle("cards", MINE, "--import", SHEET, *options)


def rows(separator=","):
    return list(csv.reader(io.StringIO(SHEET.read_text(encoding="utf-8-sig")), delimiter=separator))


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_an_export_has_a_row_for_each_wording_and_no_formula():
    export()
    assert [row[:-1] for row in rows()] == [
        ["card", "for", "text en", "name fr"],
        ["Ox", "", "I roll, then rest.", "Bœuf"],
        ["Fox", "", "'+1 to \"my\" move;' -1 if not.", ""],
        ["Fox", "edition 2026", "'=2", ""],
    ]


@pytest.mark.parametrize("options", [[], ["--semicolons"]])
def test_a_round_trip_changes_nothing_and_restores_what_is_missing(options):
    export(*options)
    assert take_in(None, "--json").json == {"changed": [], "outdated": [], "ignored_columns": []}
    assert MINE.read_bytes() == CARDS.encode()
    edit(MINE, '    text en "+1 to \\"my\\" move; -1 if not."\n', "")
    edit(MINE, '"=2"', '"=3"')
    assert [len(each) for each in take_in(None, "--json").json.values()] == [1, 1, 0]
    assert MINE.read_bytes() == CARDS.replace("=2", "=3").encode()


def test_the_printed_cards_make_the_round_trip():
    assert oracle("cards", "--export", SHEET, "--json").json["rows"] == 36
    assert oracle("cards", "--import", SHEET).out == "Names and texts changed: 0.\n"


@pytest.mark.parametrize(
    ("encoding", "mark", "end"),
    [("utf-8", "", "\n"), ("utf-8", "\ufeff", "\r\n"), ("utf-16-le", "\ufeff", "\r\n"), ("utf-8", "", "\r")],
)
def test_an_import_touches_only_the_texts(encoding, mark, end):
    MINE.write_bytes((mark + CARDS.replace("\n", end)).encode(encoding))
    run = take_in(
        'card,for,text en,text de,name de\nboeuf,,"Say ""hi"" \\ #1",Grüß,Ochse\n'
        'Fox,Edition 2026,,\'-2,\nFox,,,"a\n b",',
        "--force",
    )
    expected = (
        CARDS.replace('“I roll, then rest.”  # "draft"', '"Say \\"hi\\" \\\\ #1"  # "draft"\n\ttext de "Grüß"')
        .replace('"Bœuf"', '"Bœuf"\n\tname de "Ochse"')
        .replace('if not."', 'if not."\n    text de "a b"')
        .replace('"=2"', '"=2"\n    text de "-2"')
    )
    assert run.out.endswith("changed: 5.\n")
    assert MINE.read_bytes() == (mark + expected.replace("\n", end)).encode(encoding)
    assert oracle("cards", MINE, "--json").json[0]["texts"] == {"en": 'Say "hi" \\ #1', "de": "Grüß"}
    assert take_in().out.endswith("changed: 0.\n")


@pytest.mark.parametrize(
    "content",
    [
        'card,text fr\nOx,"Été, là ; oui"\n',
        'Mes cartes, 2e tirage;\n;\nCard;Text (FR)\n\n;\nOx;"Été, là ; oui"\n;\n',
        'sep=;\r\n;card;text_fr;\r\n;Ox;"Été, là ; oui";\r\n',
        "card\ttext fr\r\nOx\tÉté, là ; oui".encode("utf-16"),
        'text fr, card, remark\n"E\u0301te\u0301, la\u0300 ; oui", OX, hard\ntext fr, card, remark\n,Total: 1\n',
    ],
)
def test_a_sheet_is_read_however_it_was_saved(content):
    assert [(each["card"], each["label"], each["new"]) for each in take_in(content, "--json").json["changed"]] == [
        ("Ox", "text fr", "Été, là ; oui")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "there is no header row"),
        ("card,txet fr,text en\nOx,a,b", ":1: no column `txet fr`; did you mean `text fr`?"),
        ("card,text\nOx,a", ":1: the column `text` needs a language's code"),
        ("card,text fr,Text FR\nOx,a,b", "stands twice"),
        ("card,text fr\nOx,a\nFoxx,b", ":3: no card `Foxx`; did you mean `Fox`?"),
        ("card,text fr\nOx,a\n,b", ":3: this row has a text, but nothing under `card`"),
        ("card,text fr\nOx,a\nox,b", ":3: line 2 has another `text fr` for Ox"),
        ("card,text fr\nOx,a, b", ":2: the cells of this row do not line up"),
        ('card,text fr\nOx,"a\nFox,b', ":2: this row cannot be read"),
        ("card,for,text fr\nFox,2025,a", "`for` should be empty or `edition 2026`"),
        ("card,text en\nFox,#NAME?", "took it for a formula"),
        *((f"card,text de\nFox,{error}", "took it for a formula") for error in ERROR_VALUES),
        ("card,text pl\nOx,Mój ruch jest d?u?szy", "lost some of its letters"),
        ("card,text de,text fr\nOx,Wenn ich ziehe, ziehe ich mehr", ":2: `text de` seems to be cut before `ziehe"),
        ("card,name fr,name de\nOx,Taureau,Ochse", ":2: `name fr` of Ox is there already, and the row has no stamp"),
        ("card,name fr\nOx,B?uf", "lost some of its letters"),
        ("card,text fr\nOx,a\x1b[2J", "control character"),
        ("card,name de\nOx,Banane", ":2: `Banane` is a name of Banana already"),
        ("card,name de\nOx,Tier\nFox,tier", ":3: `tier` is a name of Ox already"),
        ("card,name de\nOx,Blank", "is a name of Blank"),
        ("card,text de\nOx,a\nBanana,b", "Banana is built in"),
        ("card,text fr,stamp\nOx,a,v2", "format 2, by a later version"),
    ],
)
def test_a_bad_sheet_changes_nothing(content, message):
    run = take_in(content)
    assert (run.code, MINE.read_bytes()) == (2, CARDS.encode())
    assert message in run.err


def test_the_problems_of_a_sheet_come_in_one_run():
    assert take_in("card,text fr\nOxx,a\nFoxx,b").err.count("error: ") == 2


def test_no_file_changes_if_one_is_in_a_code_page():
    other = Path("other.rules")
    other.write_bytes('card Élan\n  text en "a"\n'.encode("cp1252"))
    run = take_in("card,text pl\nOx,Wół\nElan,Łoś", "--with", other)
    assert (run.code, MINE.read_bytes()) == (2, CARDS.encode())
    assert "other.rules:1: this is not text in UTF-8" in run.err


def test_a_dry_run_only_tells():
    assert "  - Bœuf\n  + Taureau\n" in take_in("card,name fr\nOx,Taureau", "--dry-run", "--force").out
    assert MINE.read_bytes() == CARDS.encode()


def test_an_old_sheet_does_not_undo_a_later_edit_of_the_card():
    export()
    edit(MINE, "then rest", "then run")
    edit(SHEET, "Bœuf", "Taureau")
    assert "Kept Ox, text en" in take_in().out
    assert MINE.read_bytes() == CARDS.replace("then rest", "then run").replace("Bœuf", "Taureau").encode()


@pytest.mark.slow
def test_an_export_replaces_only_a_sheet_that_holds_nothing_new():
    export()
    edit(MINE, "then rest", "then run")
    assert export().code == 0 and rows()[1][2] == "I roll, then run."
    edit(SHEET, "Bœuf", "Taureau")
    assert export().code == 2 and rows()[1][3] == "Taureau"
    take_in()
    assert export().code == 0
    for content in ("a shopping list", "card,name fr,remark\nOx,Taureau,ask Bo", "Title\ncard,name fr\nOx,Taureau"):
        assert (write(SHEET, content), export().code, SHEET.read_text()) == (SHEET, 2, content)
    assert oracle("cards", "--export", MINE).code == 2


def test_a_built_in_file_is_changed_for_one_who_gives_its_path():
    write(SHEET, "card,name de\nBanana,Banane")
    assert oracle("cards", "--import", SHEET, "--dry-run", "--game", RULES / "magical-athlete").code == 0


@given(st.text(alphabet="=+-@＝'\",; \t\na"), st.sampled_from(",;"))
def test_a_text_stays_text_and_comes_back(text, separator):
    assert unguarded(guarded(text, separator)) == printable(text)
    lines = csv_file([["x", text]], separator).decode("utf-8-sig").splitlines()
    cells = [cell for each in ",;" for row in csv.reader(lines, delimiter=each) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


def test_a_file_that_was_saved_during_the_import_is_left_alone():
    ox = Catalogue(Ruleset(extra=(MINE,))).blocks(["Ox"])[0]
    edit(MINE, "# My cards.\n", "")
    edit(MINE, "\n\n\twhen", '\n\ttext fr "Autre"\n\twhen')
    with pytest.raises(BadInput, match="has changed since it was read"):
        changed_files([Change(ox, Label(TEXT, "en"), "New")])


def test_quotes_and_signs_of_every_kind_come_through():
    text = '“a” „b“ « c » ‘d’ \\" # − × {e}\u00a0: 兔 \\'
    take_in(csv_file([["card", "text en", "text fr"], ["Ox", text, text]]), "--force")
    assert oracle("cards", MINE, "--json").json[0]["texts"] == {"en": text, "fr": text}


@given(st.binary(max_size=40) | st.text(alphabet="\"',;\t\r\n\0 v1a", max_size=40).map(str.encode))
def test_any_bytes_give_rows_or_a_message(rest):
    SHEET.write_bytes(b"card,text en,stamp\n" + rest)
    with contextlib.suppress(BadInput):
        assert all(row.labels and row.line > 1 for row in read_sheet(SHEET).rows)


@pytest.mark.parametrize("old", ["« a « b » c »", "„a“", "“a “b” c”", '"a”'])
def test_a_text_is_found_between_any_quotes(old):
    write(MINE, f"card Ox\n  text en {old}  # as it was\n")
    take_in("card,text en\nOx,New", "--force")
    assert MINE.read_text() == 'card Ox\n  text en "New"  # as it was\n'


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mac-roman.csv", "--encoding mac-roman     Ox;Je dépasse à côté."),
        ("windows-1250.csv", "--encoding windows-1250  Ox;Wół;Mój ruch jest dłuższy"),
        ("spanish-error.csv", "`text es` is `#¿NOMBRE?`"),
        ("extra-comma.csv", "cut before `ziehe ich 1 mehr.`"),
    ],
)
def test_a_spoilt_sheet_does_not_get_through_even_by_force(name, cause):
    MINE.write_bytes(before := (SAMPLES / "ox.rules").read_bytes())
    run = take_in((SAMPLES / name).read_bytes(), "--force")
    assert (run.code, MINE.read_bytes()) == (2, before) and cause in run.err


def test_a_sheet_is_read_in_the_encoding_that_is_named():
    polish = "card;name pl\nOx;Wół"
    assert "leave --encoding out" in take_in(polish, "--encoding", "windows-1250").err
    assert "no encoding `polish`" in take_in(polish.encode("cp1250"), "--encoding", "polish").err
    assert "+ Wół\n" in take_in(None, "--encoding", "Windows-1250").out


def test_a_cell_that_may_be_the_rest_of_a_text_is_quoted():
    run = take_in("card,text de,Remarks\nOx,Ich ziehe 1,5 Felder")
    assert run.code == 0 and "`5 Felder` stands after `text de`, and is left out" in run.err


@pytest.mark.parametrize("text", ["#1", "#1 FAN", "#hashtag", "Wirklich? Ja!", "Bonus: 500"])
def test_a_text_that_only_looks_spoilt_is_taken(text):
    assert f"+ {text}\n" in take_in(f"card,text de\nOx,{text}").out


def test_a_text_that_was_rewritten_on_both_sides_needs_force():
    export()
    edit(MINE, "then rest", "then run")
    edit(SHEET, "then rest", "then sleep")
    before, run = MINE.read_bytes(), take_in()
    assert (run.code, MINE.read_bytes()) == (2, before) and "then run" in run.err and "then sleep" in run.err
    assert take_in(None, "--force").code == 0 and b"then sleep" in MINE.read_bytes()


@pytest.mark.slow
def test_imports_at_once_lose_no_language():
    languages = ["de", "es", "it", "pl"]
    sheets = [write(Path(f"{lang}.csv"), f"card,text {lang}\nOx,{lang}") for lang in languages]
    # Each has read the cards before any has written.
    together = """
import os, time, oracle.engine.saving as saving
def write_files(files, usual=saving.write_files):
    open(f"{os.getpid()}.ready", "w").close()
    while sum(name.endswith(".ready") for name in os.listdir()) < 4:
        time.sleep(0.01)
    usual(files)
saving.write_files = write_files"""
    runs = [started("cards", MINE, "--import", sheet, before=together) for sheet in sheets]
    errors = [run.communicate(timeout=120)[1] for run in runs]
    taken = {lang for lang, run in zip(languages, runs, strict=True) if run.returncode == 0}
    assert set(oracle("cards", MINE, "--json").json[0]["texts"]) == {"en", *taken} and taken
    assert sum(b"run the command again" in error for error in errors) == len(languages) - len(taken)


BOOK = Path("texts.xlsx")


@contextlib.contextmanager
def in_a_spreadsheet():
    assert oracle("cards", MINE, "--export", BOOK).code == 0
    book = openpyxl.load_workbook(BOOK)
    yield book.active
    book.save(BOOK)


def test_a_workbook_makes_the_round_trip_with_no_formula():
    with in_a_spreadsheet() as tab:
        assert [(cell.value, cell.data_type) for cell in tab["C"][2:]] == [
            ('+1 to "my" move; -1 if not.', "s"),
            ("=2", "s"),
        ]
        tab["F1"], tab["F2"], tab["D2"] = "text pl", "Wół, +1; 兔", "Taureau"
    assert oracle("cards", MINE, "--export", BOOK).code == 2
    changed = oracle("cards", MINE, "--import", BOOK, "--json").json["changed"]
    assert [(each["label"], each["new"]) for each in changed] == [("name fr", "Taureau"), ("text pl", "Wół, +1; 兔")]
    assert oracle("cards", MINE, "--export", BOOK).code == 0


@pytest.mark.parametrize("value", ["#NAME?", "=A1", datetime.date(2024, 1, 2), 0.5, True])
def test_a_workbooks_cell_that_is_no_text_is_refused(value):
    with in_a_spreadsheet() as tab:
        tab["D3"] = value
    run = oracle("cards", MINE, "--import", BOOK)
    assert (run.code, MINE.read_bytes()) == (2, CARDS.encode()) and "texts.xlsx:3: `name fr` is" in run.err


@pytest.mark.parametrize(
    "change",
    [
        lambda tab: setattr(tab["C2"], "comment", openpyxl.comments.Comment("Ask Bo", "Al")),
        lambda tab: setattr(tab["C2"], "fill", openpyxl.styles.PatternFill("solid", "FFFF00")),
        lambda tab: tab.parent.create_sheet("glossary").append(["move", "Zug"]),
        lambda tab: tab.cell(2, 9, "ask Bo"),
    ],
)
def test_a_workbook_with_notes_is_not_exported_over(change):
    with in_a_spreadsheet() as tab:
        change(tab)
    assert oracle("cards", MINE, "--import", BOOK).code == 0
    assert [oracle("cards", MINE, "--export", BOOK, *force).code for force in ([], ["--force"])] == [2, 0]


def test_a_workbook_that_is_none_or_has_two_tabs_of_texts_is_refused():
    with in_a_spreadsheet() as tab:
        tab.parent.copy_worksheet(tab)
    assert "the tabs texts and texts Copy each have texts" in oracle("cards", MINE, "--import", BOOK).err
    assert "not an .xlsx workbook" in oracle("cards", MINE, "--import", write(BOOK, "card,text en")).err
