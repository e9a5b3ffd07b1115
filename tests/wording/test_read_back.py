import pytest

from oracle.language.loader import load
from oracle.wording.patterns import Patterns, words
from oracle.wording.read_back import read_back
from tests.book.tiny import sack_race
from tests.support import write


@pytest.mark.parametrize(
    ("lines", "lang", "said"),
    [
        (
            "modify my main move, if my space >= 3, once per race:\n    may multiply by 2",
            "en",
            "As the game works out my main move, provided that my space is at least 3: "
            "If I wish, multiply it by 2. At most once a race.",
        ),
        (
            "when I stop, quietly:\n    if I am alone: move me 1\n    else: trip me",
            "fr",
            "Chaque fois qu'Oie s'arrête\u00a0: Si Oie ne partage pas sa case\u00a0: Oie avance de 1. "
            "Sinon\u00a0: On fait trébucher Oie. Cette partie ne compte pas comme un pouvoir produit\u00a0; "
            "on ne peut pas y renoncer\u00a0; aussi souvent que le cas se présente.",
        ),
        (
            "event (goose: racer) honks\n  when I stop, twice per turn: announce me honks",
            "en",
            "Event (goose: racer) honks. "
            "Whenever I stop: Announce me honks. At most twice a turn; this cannot be declined.",
        ),
    ],
)
def test_a_rule_in_plain_words(lines, lang, said, tmp_path):
    card = write(tmp_path / "goose.rules", f'card Goose\n  name fr "Oie"\n  {lines}\n')
    program = load(str(sack_race(tmp_path / "game")), extra=(card,))
    assert " ".join(read_back(program, "Goose", lang)) == said


def test_a_phrase_is_translated_wholly_or_not_at_all():
    patterns = Patterns({"{a} chases {b}": "{b} fuit {a}", "the cat": "le chat", "me": "{me}"})
    assert patterns.translate(words("The cat chases me"), {"{me}": "Oie"}) == "Oie fuit le chat"
    assert patterns.translate(words("The dog chases me"), {"{me}": "Oie"}) is None
