import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from oracle.engine.cases import read_cases
from oracle.engine.saved_cases import save_cases
from oracle.language.errors import BadInput

BY_HAND = '{"id": "one", "why": "déjà vu ]",\n     "racers": [{"card": "Blank",   "at": 9}]}'


def case(at, id="one"):
    return {"id": id, "racers": [{"card": "Blank", "at": at}]}


@pytest.mark.parametrize("before", [BY_HAND, f"[{BY_HAND}]", f"\n[\n{BY_HAND}\n]\n\n"])
def test_what_was_in_the_file_stays_as_it_was_typed(tmp_path, before):
    (file := tmp_path / "cases.json").write_text(before, encoding="utf-8")
    assert save_cases(file, [case(1), case(9, "the same again"), case(2), case(1)], {}) == ["one-2", "one-3"]
    assert BY_HAND in file.read_text(encoding="utf-8")
    assert [each.racers[0].at for each in read_cases(file)] == [9, 1, 2]


@pytest.mark.parametrize("before", [None, "", " [ ]\n"])
def test_a_file_may_be_new_or_empty(tmp_path, before):
    file = tmp_path / "cases.json"
    if before is not None:
        file.write_text(before)
    save_cases(file, [case(1)], {})
    assert json.loads(file.read_text()) == [case(1)]
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("before", ["card Mine", '{"name": "not a case"}', f"[{BY_HAND},"])
def test_a_file_that_holds_something_else_is_left_alone(tmp_path, before):
    (file := tmp_path / "cases.json").write_text(before, encoding="utf-8")
    with pytest.raises(BadInput):
        save_cases(file, [case(1)], {})
    assert file.read_text(encoding="utf-8") == before


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    file = tmp_path / "cases.json"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda at: save_cases(file, [case(at)], {}), range(12)))
    assert sorted(each.racers[0].at for each in read_cases(file)) == list(range(12))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_keeps_its_encoding_and_line_ends(tmp_path, encoding):
    before = f"[{BY_HAND}".replace("\n", "\r\n").encode(encoding)
    (file := tmp_path / "cases.json").write_bytes(f"[{BY_HAND}]".replace("\n", "\r\n").encode(encoding))
    save_cases(file, [case(1, "żółw")], {})
    assert file.read_bytes().startswith(before)
    assert "\n" not in file.read_bytes().decode(encoding).replace("\r\n", "")
    assert [each.id for each in read_cases(file)] == ["one", "żółw"]
