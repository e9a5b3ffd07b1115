"""Each mistake gets its file, its line, a caret under the culprit, and a way out."""

import re
from pathlib import Path

import pytest

from oracle.language.errors import BadInput, each_of
from oracle.language.loader import load
from oracle.wording.mistakes import mistake_text
from tests.support import game, write

# The lines of a card, with the culprit in «», and what the message says.
MISTAKES = [
    # Spelling
    (
        "when a racer «pases» me: trip that racer",
        "`a racer` and `me` are understood, but not `pases`; did you mean `passes`?",
    ),
    ("when I stop: «trp» me", "no action begins with `trp`, though `me` is understood; did you mean `trip`?"),
    ("when I stop, if I am «alnoe»: trip me", "did you mean `alone`?"),
    ("«whne» I stop: trip me", "did you mean `when`?"),
    ("when I stop: copy the power of the card «Bananna»", "did you mean `banana`?"),
    ("when I stop:\n  let gap be my «spce»\n  move me gap", "did you mean `space`?"),
    ("when I stop:\n  for each rival in the «racrs»:\n    trip rival", "did you mean `racers`?"),
    # Colons and indents
    ("when I stop«»\n  trip me", "a `:` should follow"),
    ("when I stop trip me«»", "has no `:`; write it as `when …: EFFECT`"),
    ("when I stop«:»\ntrip me\nmove me 1", "must follow it, indented further"),
    ("when I stop:\n    trip me\n  «t»rip me", "indent matches no line above it; line it up"),
    ("when I stop: trip me\n  «m»ove me 1", "move that effect to a line of its own"),
    ("when I stop:\n  trip me\n    «m»ove me 1", "which opens no block; line them up"),
    ("when I stop:\n  trip me\n  «w»hen I roll: trip me", "line it up with the card's other triggers"),
    ("when I stop:\n  trip me\n  «else»:\n    move me 1", "belongs to no `if`"),
    ("when I stop: move me (1 + 2«»", "a `)` should follow"),
    # Prose
    ("«trip» me", "an effect goes under a trigger"),
    ("«if» I am alone: trip me", "write `when EVENT, if CONDITION:`"),
    ("«-» when I stop: trip me", "without a bullet"),
    ("when I stop, «trip» me", "a `:` goes before the effect"),
    ("when I stop: move me 2«.»", "ends without punctuation"),
    ("when I stop: «untrip» me", "no action begins with `untrip`, though `me` is understood"),
    ("when I stop: «move me»", "`move me` is understood, but is not whole; a number, `back` or"),
    ("when I stop, once per «game»: trip me", "write `race` or `turn`"),
    # Numbers, and habits from programming
    ("when I stop: move me 1«.»5", "numbers are whole; round"),
    ("when I stop: move me «100000»", "numbers go up to 9999"),
    ("when I stop: move me my space «/» 2", "write `divided by`"),
    ("when I stop: trip me «/»/ ouch", "a comment starts with `#`"),
    ("when I stop, if my space =«=» 3: trip me", "write a single `=`"),
    ("when I stop: set my bronze «=» 3", "write `to` in place of `=`"),
    ("when I stop:\n  if I am alone «then»\n    trip me", "ends with a `:`"),
    # One thing where another belongs
    ("when I stop, if «my space»: trip me", "a yes or no belongs here; compare it, as in `my space is 3`"),
    ("when I stop: «swap me with the racers in the lead»", "pick one first, with `choose`"),
    ("when I stop: trip «Huge Baby»", "write `if that racer's card is the card Huge Baby`"),
    ("when I stop: trip «that racer»", "write `a racer` in it first"),
    ("when I stop: «+1»", "only a `modify` rule can leave that out"),
    ("«instead of a racer passing a bunch»: do nothing", "use `when`"),
    ("«when I keep a roll»: trip me", "use `instead of`"),
    # Texts
    ('«texte» fr "Tombe."', "did you mean `text`?"),
    ('text fr «"»oups', "this quotation mark is never closed"),
    ('text «"»oops"', "say which language this is in"),
    ("text en «Trips» me", "a text goes in double quotes"),
    ('text «english» "Trips me."', "write one such as `en`"),
    ('text en "Say "«hi»" to me."', 'write `\\"`'),
    ('text en "One."\n«text en "Two."»', "keep one, or join the two"),
    ('when I stop: tell en «"{luck}"»', "`{luck}` names nothing"),
    # Declarations
    ("when I stop: add 1 to my «luck»", "add a line such as `remember my luck: 0 to 9`"),
    ("remember my count«»\nwhen I stop: add 1 to my count", "as in `remember my count: 0 to 3`"),
    ("remember my count: «number»\nwhen I stop: add 1 to my count", "needs a range"),
    ("remember my count: «0-3»", "write it as in `0 to 9`"),
    ("«define luck: luck + 1»", "defined in terms of itself"),
    ("for edition «2062»", "did you mean `2026`?"),
]
# Whole files.
MISPLACED = [
    ("card «banane»\n  when I stop: trip me", "cards/banana.rules:1 has this name already; give one of them another"),
    ("card Echo\n  when I stop: trip me\ncard «Echo»\n  when I roll: trip me", "has this name already"),
    ("card «Blank»\n  when I stop: trip me", "is kept for a racer with no power"),
    ("«cards» Plural\n  when I stop: trip me", "did you mean `card`?"),
    ("«crad» Typo\n  when I stop: trip me", "did you mean `card`?"),
    ('card Fla«t»\ntext en "Flat."\nwhen I stop:\n  trip me', "must follow it, indented further"),
    ("card Outer\n  when I stop: trip me\n  «c»ard Inner\n    when I roll: trip me", "starts at the left margin"),
    ("rule «Cheering»\n  when a racer stops: trip that racer", "a text goes in double quotes"),
    ("track muddy\n  mark «arow» on 3", "did you mean `arrow`?"),
    ("track long\n  mark arrow +1 on «45»", "use a space from 0 to 29"),
    ('«import "mine.rules"»', "imports this file in its turn; remove one of the two imports"),
]


def in_a_card(lines, name="Mine"):
    return f"card {name}\n  " + lines.replace("\n", "\n  ")


def assert_reported(examples, path):
    """The file that holds all these examples gets each one's message, and no other."""
    marked = "".join(f"{text}\n" for text, _ in examples)
    lines = write(path, re.sub("[«»]", "", marked)).read_text("utf-8").split("\n")
    with pytest.raises(BadInput) as caught:
        load(extra=[path])
    shown = mistake_text(caught.value, with_offers=False).split("\n")
    assert len(shown) == 3 * len(examples), "\n".join(shown)
    for at, (culprit, (_, advice)) in enumerate(zip(re.finditer("«(.*?)»", marked), examples, strict=True)):
        before = marked[: culprit.start()].split("\n")
        heading, line, carets = shown[3 * at : 3 * at + 3]
        assert heading.startswith(f"error: {path}:{len(before)}:{len(before[-1]) + 1}: ")
        assert advice in heading
        assert line == "  " + lines[len(before) - 1]
        assert carets == "  " + " " * len(before[-1]) + "^" * max(len(culprit[1]), 1)


@pytest.mark.parametrize(("text", "advice"), [*((in_a_card(lines), advice) for lines, advice in MISTAKES), *MISPLACED])
def test_a_mistake_alone(text, advice, tmp_path):
    assert_reported([(text, advice)], tmp_path / "mine.rules")


def test_all_the_mistakes_of_a_file_come_in_one_run(tmp_path):
    cards = [(in_a_card(lines, f"Mine {at}"), advice) for at, (lines, advice) in enumerate(MISTAKES)]
    assert_reported([*cards, *MISPLACED], tmp_path / "mine.rules")


def test_so_do_all_those_of_one_card(tmp_path):
    clauses = [("  " + lines.replace("\n", "\n  "), advice) for lines, advice in MISTAKES if "stop" in lines[:12]]
    assert len(clauses) > 30
    assert_reported([("card Mine\n" + clauses[0][0], clauses[0][1]), *clauses[1:]], tmp_path / "mine.rules")


@pytest.mark.parametrize(
    ("lines", "columns"),
    [
        ("when a racer pases me, if that racer is alnoe: trp that racer", [16, 43, 50]),
        ("whn I stop: trp me", [3, 15]),
        ("when I stop:\ntrp me", [14, 3]),
        ("when a racer pases me: move that racer the origin", [16]),
        ("modify my main mvoe: +1", [18]),
    ],
)
def test_one_mistake_neither_hides_nor_invents_another(lines, columns):
    with pytest.raises(BadInput) as caught:
        game(in_a_card(lines))
    assert [each.place.column for each in each_of(caught.value)] == columns


def test_every_file_is_reported_on(tmp_path):
    write(tmp_path / "a.rules", 'import "b.rules"\ncard One\n  when I stop\n    trip me')
    write(tmp_path / "b.rules", 'import "a.rules"\ncard Two\n  when I stop: trp me')
    with pytest.raises(BadInput) as caught:
        load(extra=[tmp_path])
    places = [(Path(each.place.path).name, each.place.line) for each in each_of(caught.value)]
    assert places == [("a.rules", 3), ("b.rules", 1), ("b.rules", 3)]


def test_what_a_missing_import_would_declare_is_not_reported(tmp_path):
    write(tmp_path / "cheering.rules", 'rule "Cheering"\n  action cheer: do nothing')
    text = '«import "cheerng.rules"»\ncard Mine\n  when I stop: cheer'
    assert_reported([(text, "did you mean `cheering.rules`?")], tmp_path / "mine.rules")


def test_a_way_to_cut_a_phrase_that_leads_nowhere_is_no_mistake():
    lines = "when I stop: move me the total (if they are tripped and they are alone then 1 else 0) among the racers"
    assert game(in_a_card(lines)).cards[-1].name == "Mine"
