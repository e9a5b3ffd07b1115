"""An edit changes what it means to, and no other byte of the file."""

import pytest

from oracle.editing.card_source import CardSource
from oracle.editing.edits import Edit
from oracle.editing.numbers import numbers
from oracle.language import ir
from oracle.language.errors import Place
from oracle.language.syntax import subtrees

TEXT = "I move 3, twice a race."
SAVED = f"""\
# Cafe\u0301, 3 of them
card Mine   # mine
\ttext en “{TEXT}”  # 3
\tremember my cafe\u0301: 0 to 9
\twhen my cafe\u0301\u200b is 7 or I trip, twice per race:\t# cafe\u0301 7
\t\t# first
\t\tmove me 3  # 3
\t\ttrip me

# the end"""


def source_of(folder, text=SAVED, encoding="utf-8"):
    (path := folder / "mine.rules").write_bytes(text.encode(encoding))
    return CardSource(ir.Rule("Mine", Place(str(path), 2), texts={"en": TEXT}))


@pytest.mark.parametrize(
    ("mark", "encoding", "end"), [("", "utf-8", "\n"), ("\ufeff", "utf-8", "\r\n"), ("\ufeff", "utf-16-le", "\r")]
)
def test_other_numbers_leave_the_rest_as_it_was_saved(tmp_path, mark, encoding, end):
    source = source_of(tmp_path, mark + SAVED.replace("\n", end), encoding)
    assert [each.value for each in numbers(source)] == [9, 7, 2, 3]
    _, seven, _, three = numbers(source)
    wanted = SAVED.replace("is 7", "is 10").replace("me 3", "me 4").replace(f"“{TEXT}”", '"I move 4, twice a race."')
    edits = [Edit("", "", seven.made(10).splices, lambda text, lang: text), three.made(4)]
    assert source.file.encoded(source.whole_file(edits, {})) == (mark + wanted.replace("\n", end)).encode(encoding)


def test_a_limit_is_a_number_and_its_text_has_to_be_written_anew(tmp_path):
    source = source_of(tmp_path)
    limit = list(numbers(source))[2]
    assert (limit.neighbours(), source.texts([limit.made(3)])) == ([1, 3, 4], {"en": None})
    edited = source.whole_file([limit.made(3)], {"en": 'Say "three".'})
    assert f'\t# text en “{TEXT}”  # 3\n\ttext en "Say \\"three\\"."  # 3\n' in edited
    assert "I trip, at most 3 times per race:\t# " in edited


def test_a_new_block_is_indented_as_the_file_is(tmp_path):
    source = source_of(tmp_path)
    edit = Edit("", "", source.under("may", subtrees(source.all("block")[0])))
    assert source.whole_file([edit], {}).endswith("# first\n\t\tmay:\n\t\t\tmove me 3  # 3\n\t\t\ttrip me\n\n# the end")
