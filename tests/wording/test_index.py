import json
from functools import cache

import pytest

from oracle.wording.index import Index, terms
from tests.support import game


@cache
def index(lang):
    return Index(game(), lang)


@pytest.mark.parametrize(
    ("lang", "text", "first"),
    [
        ("en", "teleport", "Warps"),
        ("en", "teleporting", "Warps"),
        ("en", "overtake", "Passing"),
        ("en", "infinite loop", "Loops"),
        ("en", "Wild Wilds", "wild"),
        ("en", "mouth", "M.O.U.T.H."),
        ("en", "M.O.U.T.H.", "M.O.U.T.H."),
        ("en", "move of 0", "Where a move ends"),
        ("en", "Banane", "Banana"),
        ("en", "who starts the next race?", "Who starts a race"),
        ("en", "5.4", "Passing"),
        ("en", "what does rule 6.3 say?", "Order within a moment"),
        ("fr", "règle 5.4.", "Passing"),
        *(
            ("en", text, "Who has a power")
            for text in ("may", "what does “must” mean?", "mandatory", "optional", "blank")
        ),
        ("en", "do I have to use my power", "Who has a power"),
        *(
            ("fr", text, "Who has a power")
            for text in ("je peux", "facultatif", "quidam", "dois-je utiliser mon pouvoir ?")
        ),
        ("fr", "boucle infinie", "Loops"),
        ("fr", "trebucher", "Tripping"),
        ("fr", "TRÉBUCHÉE", "Tripping"),
        ("fr", "oeuf", "Egg"),
        ("fr", "Qui passe en premier, la case ou le pouvoir ?", "Order within a moment"),
    ],
)
def test_the_right_entry_comes_first(lang, text, first):
    assert index(lang).search(text)[0].rule.name == first


def test_words_that_no_entry_has_find_nothing():
    assert index("en").search("what is the weather in Paris") == []


def test_a_stop_word_counts_only_in_a_text_that_has_no_other():
    assert index("en").search("may I reroll") == index("en").search("reroll")
    assert index("en").search("what is it to you") == []


def test_a_new_card_is_found_by_its_synonyms_verbs_and_notes():
    program = game('card Zed\n  synonyms en "sleepyhead"\n  verbs en "snore"\n  note en "Pillows help."\n')
    for text in ("sleepyheads", "snoring", "pillow"):
        assert [each.name for each in Index(program).search(text)] == ["Zed"]


def test_the_json_is_enough_to_search():
    data, text = json.loads(json.dumps(index("fr").to_json())), "boucle infinie avec Sac-à-Puces"
    scores = [0] * len(data["entries"])
    for term in set(terms(text, "fr")):
        for at, weight in data["weights"].get(term, ()):
            scores[at] += weight
    best = sorted(range(len(scores)), key=lambda at: -scores[at])[:2]
    assert [data["entries"][at]["name"] for at in best] == [each.name for each in index("fr").search(text, 2)]
