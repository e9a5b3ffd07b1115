import random
import re
from functools import cache
from itertools import product

import pytest

from oracle.language.loader import load
from oracle.wording import patterns
from oracle.wording.read_back import read_back
from oracle.wording.tables import read_tables
from tests.book.tiny import sack_race
from tests.compiled.generated import NAMES, write_cards
from tests.support import COOKBOOK, EXAMPLES, ROOT, game, write

# A clause, and how it reads. A card of each is loaded in one go.
CLAUSES = [
    (
        "modify my main move, if my space >= 3, twice per race: may multiply by 2",
        "On my main move, if my space is at least 3, at most twice per race, I may double the distance.",
        "Lors de mon déplacement principal, si ma case vaut au moins 3, au plus deux fois par course, "
        "je peux doubler la distance.",
    ),
    (
        "when my main roll is 1 or 2: move the racers who are not tripped back 1",
        "Whenever my main roll is 1 or 2, the racers who are not tripped move back 1 space.",
        "Chaque fois que mon lancer donne 1 ou 2, les athlètes qui ne sont pas à terre reculent d'une case.",
    ),
    (
        "when another racer called rival trips: warp me to the nearest racer behind rival's space",
        "Whenever another racer (“rival”) trips, I warp to the nearest racer behind “rival”'s space.",
        None,
    ),
    (
        "when I trip:\n    if I am alone:\n      if I am in the lead: move me 1\n"
        "    else: take 1 bronze\n    stand me up",
        "Whenever I trip: if I am alone on my space, (if I am in the lead, I move forward 1 space); "
        "otherwise, I take 1 bronze. In any case, I stand up.",
        None,
    ),
    (
        "when I trip, if I am alone and I am tripped or not I am in the lead: stop",
        "Whenever I trip, if (I am alone on my space and I am tripped) or I am not in the lead, the rest is skipped.",
        None,
    ),
    (
        "modify my main move or my path: -1",
        "On my main move, or whenever I am about to move, I subtract 1 from that value.",
        None,
    ),
    (
        "when I trip, if the number of racers who are not tripped is 2: stop",
        "Whenever I trip, if the number of racers who are not tripped is 2, the rest is skipped.",
        None,
    ),
    (
        "while a racer is ahead of me: silence that racer",
        "For as long as a racer is ahead of me, that racer loses its power.",
        "Tant qu'un athlète est devant moi, cet athlète perd son pouvoir.",
    ),
    (
        "when I would trip, last: roll 2 dice and move me the highest",
        "Whenever I would trip, this happens instead: I roll 2 spare dice, then I move forward as many spaces as "
        "the highest die. This comes after other powers of the same moment.",
        None,
    ),
    # Who moves is not for the catalogue to guess, and no name is given here.
    (
        "when I trip:\n    for each racer in the lead: that racer may move back 1",
        "Whenever I trip, for each racer in the lead: if that racer wishes, “move back 1”.",
        None,
    ),
    ("when I trip: swap me with the leader", "Whenever I trip, I swap spaces with the racer in the lead.", None),
    # A name of the card's own hides the vocabulary's.
    (
        "when I warp:\n    let the winner be the racer after me\n    trip the winner",
        "Whenever I warp, I take note of the racer who plays after me (“the winner”), then “the winner” trips.",
        None,
    ),
]


@cache
def samples():
    return game(
        "card Idle\n  basis assumed\ntwist Gale\n  modify a racer's main move: -1\n"
        + "".join(f"card Sample {at}\n  {clause}\n" for at, (clause, *_) in enumerate(CLAUSES))
    )


@pytest.mark.parametrize("at", range(len(CLAUSES)))
def test_a_clause_in_plain_words(at):
    for lang, said in zip(("en", "fr"), CLAUSES[at][1:], strict=True):
        assert said is None or read_back(samples(), f"Sample {at}", lang)[0] == said


@pytest.mark.parametrize(
    ("card", "lang", "said"),
    [
        ("Hypnotist", "en", "I may choose another racer. If I do, the chosen racer warps to my space."),
        ("Hypnotist", "fr", "je peux choisir un autre athlète. Si je le fais, l'athlète choisi se téléporte"),
        ("Duelist", "en", "I move forward 2 spaces; otherwise, the chosen racer moves forward 2 spaces."),
        ("Leaptoad", "en", "if the hurdle is on the way to the end of the move, the move goes 1 space further"),
        ("Hare", "fr", "si j'ai commencé le tour en tête sans égalité, cela n'a pas lieu."),
        ("Twin", "en", "I may choose a card that has won an earlier race."),
        ("Genius", "en", "never goes below 0 or above 6, at first 0, and so again after each turn."),
    ],
)
def test_a_printed_card(card, lang, said):
    assert said in " ".join(read_back(game(), card, lang))


def test_a_memory_has_one_first_value():
    program = game("card Mine\n  remember my nuts: 0 to 3, initially 3\n  when I stop: subtract 1 from my nuts\n")
    assert "never goes below 0 or above 3, at first 3." in " ".join(read_back(program, "Mine", "en"))


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_printed_card_is_prose_in_its_own_language(lang):
    for card in game().cards:
        lacking = []
        paragraphs = read_back(game(), card.name, lang, lacking.append)
        assert lacking == [] and len(paragraphs) >= 2, card.name
        for paragraph in paragraphs:
            assert re.fullmatch(r"[A-ZÀ][^][{}|*×=<>+¤\0\1]*\.", paragraph), paragraph


@pytest.mark.parametrize("folder", [COOKBOOK, EXAMPLES])
def test_only_a_cards_own_names_are_left_in_english(folder):
    program = load(extra=(folder,))
    for card in program.cards[len(game().cards) :]:
        lacking = []
        assert read_back(program, card.name, "fr", lacking.append)
        names = " ".join(re.findall(r"(?:remember|let|roll|chooses?) (.*)", card.written[0][0]))
        assert [each for each in lacking if each.split("`")[1].split(" {")[0] not in names] == []


@pytest.mark.parametrize(
    ("card", "said", "unsaid"),
    [
        ("Banana", ["is compulsory.", "no limit", "It ends when I finish or am eliminated."], ["tie", "optional"]),
        ("Magician", ["is optional.", "Declining does not use it up."], ["no limit", "compulsory"]),
        ("Genius", ["is compulsory, except"], ["optional"]),
        ("Mastermind", ["Except where it says otherwise, it ends"], []),
        ("Cheerleader", ["All who tie for last place count"], []),
        ("Coach", ["I count as “any racer” too."], []),
        ("Sample 2", ["Where racers tie"], []),
        ("Sample 10", ["Where several racers fit, I pick which one"], ["nobody picks", "nothing to choose"]),
        ("Sample 11", [], ["tie"]),
        ("Gale", ["nobody's power"], ["compulsory", "I count"]),
    ],
)
def test_what_is_left_unsaid(card, said, unsaid):
    last = read_back(samples(), card, "en")[-1]
    assert [each for each in said if each not in last] + [each for each in unsaid if each in last] == []


def test_words_that_no_catalogue_has_are_kept_and_a_game_can_translate_them(tmp_path):
    folder = sack_race(tmp_path / "game")
    rules = """
        rule "Honking"
          event (goose: racer) honk
          action startle (goose: racer): announce goose honk
        card Goose
          name fr "Oie"
          when I honk: startle me
    """
    program = load(str(folder), extra=(write(folder / "goose.rules", rules),))
    (folder / "goose.rules").unlink()
    write(folder / "book.fr.toml", '[wordings]\n"{a} honk" = "{a} cacarde"')
    lacking = []
    assert read_back(program, "Goose", "en")[0] == "Whenever I honk, I startle myself."
    assert read_back(program, "Goose", "fr", lacking.append)[0] == (
        "Chaque fois qu'Oie cacarde, j'applique «\u00a0startle me\u00a0»."
    )
    assert lacking == ["`startle me` under [wordings] in book.fr.toml"]


@pytest.mark.parametrize("seed", range(2))
def test_cards_made_at_random_read_as_prose(seed):
    program = game(write_cards(random.Random(seed)))
    for name, lang in product(NAMES, ("en", "fr", "de")):
        paragraphs = read_back(program, name, lang)
        assert paragraphs and not re.search(r"[][{}|¤\0\1]", " ".join(paragraphs))


def test_a_card_with_no_power_has_no_read_back():
    assert read_back(samples(), "Idle", "en") == []
    assert read_back(game(), "Blank", "en") == []


@pytest.mark.parametrize(
    "english", [patterns._OWN / "en.toml", *(ROOT / "rules").rglob("plain.en.toml")], ids=lambda path: path.parent.name
)
def test_the_catalogues_have_the_same_patterns_and_holes(english):
    def shape(path, tables=None):
        found = read_tables(path, (), has_others=True)
        return {(name, key) for name in tables or found.keys() - {"mending"} for key in found[name]}

    french = english.with_name(english.name.replace("en.toml", "fr.toml"))
    assert shape(english) == shape(french)
    if (german := english.with_name("de.toml")).exists():
        assert shape(english, ["shapes"]) == shape(german, ["shapes"])
    for path in (english, french):
        for name, table in read_tables(path, (), has_others=True).items():
            for key, wording in table.items() if name not in ("shapes", "mending", "unsaid") else ():
                assert set(re.findall(r"\{\w+\}", wording)) <= set(re.findall(r"\{\w+\}", key)), key
