import pytest

from tests.support import oracle, write

CARD = """
    card Hopper
      text en "When my main roll is 1, I move 2."
      when my main roll is 1:  # a comment
        move me 2
"""
# Egg draws among the cards that are not racing, and must not draw a version.
OPTIONS = ("--cards", "Egg,Gunk,Coach,Banana", "--racers", 3, "--races", 600, "--policy", "always", "--seed", 4)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("tune") / "hopper.rules", CARD)
    return path, oracle("simulate", "--with", path, *OPTIONS, "--tune", "--json").json


def hopper(result):
    return next(card for card in result["cards"] if card["new"])


@pytest.mark.slow
def test_each_value_gets_the_figures_that_simulate_gives_the_edited_card(tuned, tmp_path):
    path, result = tuned
    first = {(each["place"], each["from"], each["to"]): each["first"] for each in result["tunings"]}
    assert {(f"{path}:3:24", 1, to) for to in range(4)} | {(f"{path}:4:13", 2, to) for to in range(1, 5)} <= {*first}
    edited = write(tmp_path / "edited.rules", CARD.replace("me 2", "me 4"))
    again = oracle("simulate", "--with", edited, *OPTIONS, "--json").json
    assert (
        hopper(result)["first"] == first[f"{path}:4:13", 2, 2] < first[f"{path}:4:13", 2, 4] == hopper(again)["first"]
    )
    assert {each["races"] for each in result["tunings"]} == {600}


@pytest.mark.slow
def test_it_goes_on_to_a_value_that_is_near_the_average(tuned):
    near = [each for each in tuned[1]["tunings"] if each["near_average"]]
    assert near and all(180 <= each["first"] <= 220 for each in near)


@pytest.mark.slow
def test_the_text_and_the_chart_show_the_values_and_the_partners(tuned, tmp_path):
    path, result = tuned
    text = oracle("simulate", "--with", path, *OPTIONS, "--tune", "--plot", tmp_path / "chart.svg").out
    best, *_, worst = hopper(result)["partners"]
    assert f"Best partners: {best['card']} {best['first'] / best['races']:.1%}" in text
    assert f"Worst partners: {worst['card']}" in text
    assert f"Hopper: `2` in `move me 2`, at {path}:4:13" in text and "near the average" in text
    assert "as written: 2" in (tmp_path / "chart.svg").read_text(encoding="utf-8")


def test_it_needs_a_new_card():
    run = oracle("simulate", "--tune")
    assert run.code == 2 and "--with" in run.err
