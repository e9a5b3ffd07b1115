"""A rule `for this game` keeps what it does not give anew."""

import pytest

from oracle.engine.cases import parse_case
from oracle.engine.outcome import play
from oracle.language.errors import BadInput
from oracle.language.loader import load
from tests.support import game, outcome, write

BASE = """
import "bare"
track flat
  text en "Flat."
rule 1 "Going"
  basis fr
  define the finish line: 30
  define the stride of (runner: racer): 1
  policy start: line everyone up
  policy turn: play a turn
  event (runner: racer) step/steps
  action play a turn:
    add the stride of the active racer to the active racer's space
    announce the active racer steps
  when a racer steps: add 10 to that racer's space
"""


def amended(tmp_path, lines, how=""):
    write(tmp_path / "base.rules", BASE)
    rule = 'rule "Going"\n  for this game\n' + "".join(f"  {line}\n" for line in lines)
    write(tmp_path / "game.rules", f'import "base.rules"{how}\ngame Mine\n  seats 2 to 2\n' + rule * bool(lines))
    return load(str(tmp_path))


@pytest.mark.parametrize(
    ("lines", "at"),
    [
        (['text en "Only a text."'], 11),
        (["define the stride of (anyone: racer): 3"], 13),
        (["when a racer steps: add 20 to that racer's space"], 21),
    ],
)
def test_an_amendment_replaces_only_what_it_declares(tmp_path, lines, at):
    program = amended(tmp_path, lines)
    assert outcome(program, {"Blank": 0, "Blank 2": 0}).summary()["at"]["Blank"] == at
    assert [rule.number for rule in program.rules if rule.name == "Going"] == ["1"]


def test_an_assumed_import_is_assumed_until_the_game_gives_it_a_basis(tmp_path):
    for lines, basis in (([], ("assumed",)), (["basis de"], ("de",))):
        (rule,) = (each for each in amended(tmp_path, lines, ", assumed").rules if each.name == "Going")
        assert rule.basis == basis


def test_an_amendment_needs_a_rule_to_amend(tmp_path):
    write(tmp_path / "game.rules", BASE + 'game Mine\n  seats 2 to 2\nrule "Gone"\n  for this game\n  basis fr\n')
    with pytest.raises(BadInput, match="no rule of this name is imported"):
        load(str(tmp_path))


@pytest.mark.parametrize("edition", ["fr", "2025", "2026"])
def test_a_house_rule_amends_the_variant_that_is_in_force(edition):
    text = 'rule "Standing up"\n  for this game\n  action see to the main move of (runner: racer): run runner\n'
    racers = [{"card": "Blank", "at": 3, "tripped": True}, {"card": "Blank 2", "at": 0}]
    turn = play(game(text, edition), parse_case({"racers": racers, "dice": [2]}))
    assert turn.summary()["at"]["Blank"] == 5


def test_a_twist_is_a_rule_with_the_labels_of_a_card():
    program = game("""
        twist Black Ice (2nd)
          text en "Whoever rolls 6 trips."
          flavour en "Brr."
          art "ice.png"
          when a racer rolls 6: trip that racer
    """)
    (twist,) = program.twists
    assert (twist.name, twist.flavours, twist.art[1]) == ("Black Ice (2nd)", {"en": "Brr."}, "ice.png")
    assert twist in program.rules
    assert outcome(program, {"Blank": 0, "Hare": 1}, dice=[6]).summary()["tripped"] == ["Blank"]
