"""Players choose by what an option does, and know no card."""

import pytest

from tests.search.plans import plan, records

# Each is offered once in a race. A bronze point marks that it was taken, where the test needs to count.
CARDS = """
    rule "First turns"
      define it is my first turn: me has not had a turn
    card Bargain
      text en "I may move 3."
      at the start of my first turn:
        may:
          move me 3
          take 1 bronze
    card Trap
      text en "I may let the others move 3."
      at the start of my first turn:
        may:
          move the other racers 3
          take 1 bronze
    card Stumble
      text en "I may trip for a point."
      at the end of my turn, if it is my first turn:
        may:
          trip me
          take 1 bronze
    card Encore
      text en "I may step back to play again."
      at the end of my turn, if it is my first turn and my space > 2:
        may:
          move me back 2
          take the next turn
          take 1 bronze
    card Menu
      text en "I pick how many points I take."
      before the race:
        choose dish from 1 to 5
        take (if dish = 4 then 2 else 1) bronze
    card Fair Bet
      text en "I may bet on two dice, at odds that just favour me."
      at the end of my turn, if it is my first turn:
        may:
          take 1 bronze
          roll one
          roll other
          move the other racers (if one + other = 12 then 0 else 1)
    card Poor Bet
      text en "I may bet on two dice, at odds that are just against me."
      at the end of my turn, if it is my first turn:
        may:
          take 1 bronze
          roll one
          roll other
          move the other racers (if one + other = 12 then 2 else 1)
    card Seer
      text en "I call a hidden die, and take a point if I am right."
      before the race:
        choose face from 1 to 6
        roll lot
        if lot is face: take 1 bronze
"""


def bronze_a_race(card, policy, races=300):
    record = records(plan(races, [card, "Blank"], snippet=CARDS, policy=policy, track="mild"))[card]
    return record.bronze / record.races


@pytest.mark.parametrize(
    ("card", "bronze"), [("Bargain", 1), ("Trap", 0), ("Stumble", 0), ("Menu", 2), ("Fair Bet", 1), ("Poor Bet", 0)]
)
def test_a_player_who_looks_ahead_takes_the_best_option(card, bronze):
    assert bronze_a_race(card, "lookahead") == bronze


def test_another_turn_is_worth_more_than_two_spaces():
    assert bronze_a_race("Encore", "lookahead") == bronze_a_race("Encore", "always") > 0.5


def test_looking_ahead_does_not_see_the_dice():
    assert bronze_a_race("Seer", "lookahead", 6000) == pytest.approx(1 / 6, abs=0.02)


@pytest.mark.parametrize(("policy", "taken"), [("always", 1), ("never", 0), ("random", pytest.approx(0.5, abs=0.04))])
def test_the_other_policies_take_an_option_as_often_as_they_say(policy, taken):
    assert bronze_a_race("Trap", policy, 2000) == taken


@pytest.mark.parametrize("policy", ["always", "never", "random"])
def test_the_other_policies_make_a_compulsory_choice_by_lot(policy):
    assert bronze_a_race("Menu", policy, 2000) == pytest.approx(1.2, abs=0.04)


@pytest.mark.parametrize("card", ["Flip Flop", "Magician", "Rocket Scientist", "Hypnotist"])
def test_looking_ahead_wins_more_than_any_habit(card):
    def wins(policy):
        return records(plan(3000, [card, "Blank", "Blank", "Blank"], policy=policy, track="mild"))[card].first

    assert wins("lookahead") > max(map(wins, ("always", "never", "random")))
