import pytest

from tests.support import COOKBOOK, EXAMPLES, game, oracle, write


def test_the_list_has_every_card_with_its_text():
    listed = " ".join(oracle("cards", "--lang", "fr").out.split())
    assert all(" ".join(f"{card.names['fr']} {card.texts['fr']}".split()) in listed for card in game().cards)


def test_a_card_is_shown_with_its_place_and_its_rules():
    shown = " ".join(oracle("cards", "BANANE").out.split())
    assert shown.startswith(
        "Banana (rules/magical-athlete/cards/banana.rules:1) Printed Anyone who gets past me takes a fall and trips. "
        "The rule says Whenever another racer passes me, that racer trips. Unsaid The power is compulsory."
    )
    assert shown.endswith("card Banana when a racer passes me: trip that racer")
    (card,) = oracle("cards", "banana", "--lang", "fr", "--json").json
    assert card["read_back"][0] == "Chaque fois qu'un autre athlète me dépasse, cet athlète trébuche."


def test_a_path_lists_its_own_cards_alone():
    assert [card["card"] for card in oracle("cards", EXAMPLES / "inch-pincher.rules", "--json").json] == [
        "Inch Pincher"
    ]


def test_the_edition_decides_and_english_stands_in_for_a_missing_text(tmp_path):
    mine = write(
        tmp_path / "m.rules", 'card Ox\n  name fr "Bœuf"\n  text en "A"\ncard Ox\n  for edition 2026\n  text en "B"'
    )
    assert oracle("cards", mine, "--lang", "fr").out == "Bœuf  A\n"
    (card,) = oracle("cards", mine, "--lang", "fr", "--edition", "2026", "--json").json
    assert (card["card"], card["name"], card["text"], card["place"]) == ("Ox", "Bœuf", "B", f"{mine}:4")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cards", "bananna"], "did you mean `Banana`"),
        (["cards", "blank"], "has no card"),
        (["cards", "nowhere.rules"], "no such file"),
        (["cards", "--dry-run"], "with --import"),
        (["cards", "--import", "a.csv", "--export", "b.csv"], "neither --export"),
        (["cards", "--import", "a.ods"], "save this workbook as .xlsx"),
        (["cookbook", "submarine"], "no recipe speaks of `submarine`"),
    ],
)
def test_bad_input_is_named(arguments, message):
    run = oracle(*arguments)
    assert run.code == 2 and message in run.err


def test_the_cookbook_lists_every_recipe():
    listed = oracle("cookbook").out.split("\n\n")[0].splitlines()
    # In a narrow terminal, an entry goes on in an indented line.
    names = {line.split()[0] for line in listed if not line.startswith(" ")}
    assert names == {file.stem for file in COOKBOOK.glob("*.rules")}


@pytest.mark.parametrize(
    ("words", "recipe"),
    [
        ("extra turn", "extra-turn"),
        ("token", "tokens-on-spaces"),
        ("nitro", "limited-uses"),
        ("silence", "suppress-a-power"),
        ("double my move", "multiply-a-distance"),
    ],
)
def test_a_recipe_is_found_by_what_one_wants(words, recipe):
    assert [each["recipe"] for each in oracle("cookbook", *words.split(), "--json").json] == [recipe]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["test", "ox.json"], "To load it, add: --with 'my cards/ox.rules'"),
        (["cards", "OX"], "To load it, add: --with 'my cards/ox.rules'"),
        (["test", "my cards/ox.rules"], "a .json file of cases goes here"),
        (["check", "ox.json"], "a .rules file goes here"),
    ],
)
def test_a_beginners_slip_is_answered_with_the_way_on(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    oracle("new", "card", "Ox", "--out", "my cards")
    (tmp_path / "my cards" / "ox.json").rename("ox.json")
    assert message in oracle(*arguments).err
    assert "--with" not in oracle("cards", "Yak").err
