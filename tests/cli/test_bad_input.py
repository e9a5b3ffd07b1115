"""Bad input gets exit code 2 and one message that names the cause. A traceback would fail these tests."""

import json

import pytest

from tests.support import oracle, write

BANANA = {"card": "Banana", "at": 3}
SOUND = {"racers": [{"card": "Blank", "at": 1}, BANANA], "dice": [3], "expect": {"loop": False}}


def led_by(card, **racer):
    return {"racers": [{"card": card, "at": 1} | racer, BANANA]}


def assert_refused(run, cause):
    assert (run.code, run.out) == (2, "")
    assert run.err.startswith("error: ") and run.err.count("error: ") == 1
    assert cause in run.err


@pytest.fixture(params=[("ask", "--case"), ("test",)], ids=["ask", "test"])
def command(request, tmp_path):
    return lambda text, *options: oracle(*request.param, write(tmp_path / "case.json", text), "--json", *options)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (led_by("Scoocer"), "no card `Scoocer`; did you mean `Scoocher`?"),
        (led_by("Blank", at=99), "Blank cannot be on 99: spaces run from 0 to 29"),
        (led_by("Blank", at=-1), "Blank cannot be on -1"),
        (led_by("Blank", at="1"), 'racer 1: `at` should be a space\'s number, or null, not "1"'),
        (led_by("Blank", at=30), "Blank is no longer on the track"),
        (led_by("Blank", bronze=-1), "cannot have -1 bronze"),
        (led_by("Blank", triped=True), "no key `triped`; did you mean `tripped`?"),
        (led_by("Banane"), "Banana is in the race twice"),
        (led_by("Genius", memory={"cal": 1}), "no memory `cal`; did you mean `call`?"),
        (led_by("Genius", memory={"call": 7}), "runs from 0 to 6, not 7"),
        ({"racers": [BANANA]}, "a race has 2 to 6 racers, not 1"),
        ({"racers": [{"card": "Blank"}, BANANA]}, "racer 1: `at` is missing"),
        ({"racers": [BANANA, {"card": "Egg", "at": 30}, {"card": "Twin", "at": 30}]}, "already over"),
        ({"dice": []}, "a die is missing"),
        ({"dice": [7]}, "a die cannot show 7"),
        ({"dice": [1.5]}, "`dice` should be a list of whole numbers"),
        ({"id": None}, "case `case-1`: `id` should be a text"),
        ({"track": "wlid"}, "no track `wlid`; did you mean `wild`?"),
        ({"turns": -1}, "`turns` should be a number from 0"),
        ({"start": True}, "every racer begins on 0"),
        ({"choices": [{"by": "Gunk", "answer": True}]}, "no racer in this race called `Gunk`"),
        (led_by("Genius") | {"choices": [{"by": "Genius", "answer": 9}]}, "choose 1, 2, 3, 4, 5 or 6, not `9`"),
        ({"racers": [{"card": "Copycat", "at": 1}, BANANA, {"card": "Hare", "at": 3}]}, "choose Banana or Hare; add"),
    ],
)
def test_a_bad_case(command, change, cause):
    assert_refused(command(json.dumps(SOUND | change)), cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "case.json:1:1: this is not JSON: the file is empty"),
        ('{"dice": [1],\n}', "remove the comma after the last entry"),
        ('{"dice": [1, ]}', "remove the comma after the last entry"),
        ("{‘dice’: [1]}", "case.json:1:2: this is not JSON: put each text between two double quotes"),
        ("// mine\n{}", "put a remark under `why`"),
        ("```json\n{}\n```", "remove the ``` lines"),
        ('{"start": yes}', "write `true` or `false`"),
        ('{"dice": [1]\n "turns": 2}', "case.json:2:2: this is not JSON: a comma or a closing bracket is missing"),
        ('{"dice": [1]}\n{"dice": [2]}', "several cases go in a list"),
        ('{"dice": [1]', "the file ends too soon"),
        ("{dice: [1]}", "a key in double quotes belongs here"),
        ('{"racers": [], "dice": [1], "Dice": [2]}', "the key `dice` stands twice"),
        pytest.param("[" * 900 + "]" * 900, "nested too deeply", id="deep, but within Python's stack"),
        ('{"dice": [1], "dice": [2]}', "the key `dice` stands twice"),
        ("[3]", "should be an object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_file_that_is_no_case(command, text, cause):
    assert_refused(command(text), cause)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--game", "magical-athlet"), "did you mean `magical-athlete`?"),
        (("--game", "x" * 300), "no game"),
        (("--edition", "de"), "no edition `de`; use one of `fr`, `2025`, `2026`"),
        (("--reading", "silver"), "--reading takes NAME=VALUE"),
        (("--reading", "conditions=latch"), "did you mean `latched`?"),
        (("--lang", "xx"), "no language `xx`"),
        (("--with", "absent.rules"), "absent.rules: there is no such file or folder"),
        (("--with", "x" * 300), "there is no such file or folder"),
    ],
)
def test_a_bad_option(command, options, cause):
    assert_refused(command(json.dumps(SOUND), *options), cause)


def test_a_syntax_error(command, tmp_path):
    card = write(tmp_path / "card.rules", "card Mine\n  when I stop\n    trip me\n")
    assert_refused(command(json.dumps(SOUND), "--with", card), "card.rules:2:14: the line ends too soon")


@pytest.mark.parametrize("arguments", [("ask", "--case"), ("test",)])
def test_a_missing_file(arguments, tmp_path):
    assert_refused(oracle(*arguments, tmp_path / "absent.json"), "absent.json: there is no such file")


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ([], "there is no case to run"),
        (SOUND | {"expect": {}}, "it could not fail"),
        (SOUND | {"editions": ["de"]}, "no edition `de`"),
        (SOUND | {"expect": {"tripped": ["Gunk"]}}, "in `expect`: no racer in this race called `Gunk`"),
    ],
)
def test_cases_that_cannot_be_judged(cases, cause, tmp_path):
    assert_refused(oracle("test", write(tmp_path / "case.json", json.dumps(cases))), cause)


def test_all_the_mistakes_of_a_file_of_cases_come_in_one_run(command):
    first = {"raccers": [], "dise": [1], "expect": {"trippd": []}}
    run = command(json.dumps([first, SOUND, SOUND | led_by("Blank", at="x") | {"choices": [{"by": "Blank"}]}]))
    assert (run.code, run.out) == (2, "")
    assert [line.split("case.json: ")[1] for line in run.err.splitlines()] == [
        "case `case-1`: no key `raccers`; did you mean `racers`?",
        "case `case-1`: no key `dise`; did you mean `dice`?",
        "case `case-1`, expect: no key `trippd`; did you mean `tripped`?",
        'case `case-3`, racer 1: `at` should be a space\'s number, or null, not "x"',
        "case `case-3`, choice 1: `answer` is missing",
    ]


def test_every_case_that_cannot_be_played_is_reported_once(tmp_path):
    cases = [SOUND | led_by("Scoocer") | {"editions": ["fr", "2025"]}, SOUND, SOUND | {"dice": []}]
    first, second = oracle("test", write(tmp_path / "case.json", json.dumps(cases))).err.splitlines()
    assert "`case-1`: no card `Scoocer`" in first and "`case-3`: a die is missing" in second
