"""Each mistake gets its file, its line, a caret under the culprit, and a way out."""

import pytest

from oracle.explain.mistakes import mistake_text
from oracle.language.errors import Mistake
from oracle.language.loader import load
from tests.support import write

# The lines of a card, with the culprit in «», and what the message says.
MISTAKES = [
    ("when a racer «pases» me: trip that racer", "no event `pases`; did you mean `passes`?"),
    ("when I stop: «trp» me", "no action `trp`; did you mean `trip`?"),
    ("when I stop, if I am «alnoe»: trip me", "did you mean `alone`?"),
    ("«whne» I stop: trip me", "did you mean `when`?"),
    ("when I stop«»\n  trip me", "a `:` should follow"),
    ("when I stop«:»\ntrip me", "must follow it, indented further"),
    ("when I stop:\n    trip me\n  «t»rip me", "indent matches no line above it"),
    ("«trip» me", "an effect goes under a trigger"),
    ("when I stop, «trip» me", "a `:` goes before the effect"),
    ("when I stop: move me 1 «and» trip me", "give each effect a line of its own"),
    ("when I stop: move me «two»", "did you mean `2`?"),
    ("when I stop: move me 1«.»5", "numbers are whole"),
    ("when I stop: move me «100000»", "numbers go up to 9999"),
    ("when I stop: move me (1 + 2«»", "a `)` should follow"),
    ("when I stop: trip me «/»/ ouch", "a comment starts with `#`"),
    ("when I stop, if my space =«=» 3: trip me", "write a single `=`"),
    ("when I stop, if «my space»: trip me", "`my space` is a number, but a yes or no belongs here"),
    ("when I stop: warp me to «me»", "`me` is a racer, but `warp (racer) to (number)` needs a number"),
    ("when I stop: trip «that racer»", "write `a racer` in it first"),
    ("when I stop: «take 1 point»", "did you mean `take (number) bronze`"),
    ("when I stop: «+1»", "only a `modify` rule can leave that out"),
    ("when I stop, once per «game»: trip me", "expected `race` or `turn`"),
    ("«instead of a racer passing me»: do nothing", "use `when`"),
    ("«when my main move»: trip me", "use `instead of`"),
    ('text fr «"»oups', "this quotation mark is never closed"),
    ('text «"»oops"', "say which language this is in"),
    ('when I stop: tell en «"{luck}"»', "`{luck}` names nothing"),
    ("remember my count: «number»", "needs a range"),
    ("«define luck: luck + 1»", "defined in terms of itself"),
    ("for edition «2062»", "did you mean `2026`?"),
]


def refusal(path):
    with pytest.raises(Mistake) as caught:
        load(extra=[path])
    return caught.value


@pytest.mark.parametrize(("lines", "advice"), MISTAKES)
def test_a_mistake_in_a_card(lines, advice, tmp_path):
    marked = "card Mine\n  " + lines.replace("\n", "\n  ") + "\n"
    before, culprit = marked.split("»")[0].split("«")
    text = marked.replace("«", "").replace("»", "")
    path, line, indent = write(tmp_path / "mine.rules", text), before.count("\n") + 1, len(before.split("\n")[-1])

    heading, shown, carets = mistake_text(refusal(path)).split("\n")
    assert heading.startswith(f"error: {path}:{line}:{indent + 1}: ")
    assert advice in heading
    assert shown == "  " + text.split("\n")[line - 1]
    assert carets == "  " + " " * indent + "^" * max(len(culprit), 1)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("card banane\n  when I stop: trip me", "rules/magical-athlete/cards/banana.rules:1 has this name already"),
        ("card Blank\n  when I stop: trip me", "is kept for a racer with no power"),
        ('import "absent"', "there is no file or folder `absent`"),
        ('import "mine.rules"', "imports this file in its turn"),
        ('import "notes.txt"', "only `.rules` files"),
        ("track muddy\n  mark arow on 3", "did you mean `arrow`?"),
    ],
)
def test_a_mistake_in_a_file(text, advice, tmp_path):
    write(tmp_path / "notes.txt", "private")
    assert advice in refusal(write(tmp_path / "mine.rules", text)).message
