"""Players choose by what an option does, and know no card."""

import pytest

from oracle.engine import series
from oracle.search.job import module_for
from oracle.search.pilot import judgement_for
from oracle.search.replay import race_as_case, tapes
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


LATER = """
    card Patron
      text en "I pick a racer, whose main move is 2 longer."
      remember my ward: racer
      before the race:
        choose pick from the racers
        set my ward to pick
      modify the main move of my ward: +2
    card Witch
      text en "I give another racer the power of a card in the race."
      before the race:
        choose curse from the cards where curse is the card Hare or curse is the card Sisyphus
        set (the racer after me)'s borrowed power to curse
"""


def test_a_card_is_picked_for_its_strength():
    pool = ["Egg", *["Blank"] * 3]
    chosen, by_lot = (records(plan(1500, pool, policy=policy))["Egg"].first for policy in ("lookahead", "always"))
    assert chosen > 1.3 * by_lot


def test_a_winner_is_named_for_its_strength():
    seconds = records(plan(1000, ["Mastermind", "Hare", "Lovable Loser", "Sisyphus", "Legs"], track="mild"))
    assert seconds["Mastermind"].second > 0.9 * seconds["Legs"].first > 500


def test_a_gift_goes_to_oneself_and_a_curse_is_the_weakest_card():
    planned = plan(300, ["Patron", "Legs"], snippet=LATER, track="mild")
    assert records(planned)["Patron"].first > 150
    planned = plan(1, ["Witch", "Blank"], snippet=LATER, track="mild")
    assert race_as_case(planned, 0).choices[0] == ("Witch", "Sisyphus")


def test_a_draft_takes_the_strongest_first():
    planned = plan(20, ["Hare", "Legs", *["Blank"] * 14], whole_games=True, racers=4, drafts=True, track="mild")
    judgement = judgement_for(planned, module_for(planned))
    blank, legs = (judgement.draft_strengths[planned.program.card_named(name) + 1] for name in ("Blank", "Legs"))
    assert legs > blank
    planned = plan(5, whole_games=True, racers=4, drafts=True)
    strengths = judgement_for(planned, module_for(planned)).draft_strengths[1:]
    for game in range(5):
        (tape,) = tapes(planned, 4 * game)
        places = {card: series.read(tape.opening, "draft place of", card) for card in range(36)}
        first_round = sorted((card for card in places if 1 <= places[card] <= 8), key=places.get)
        assert [strengths[card] for card in first_round] == sorted(map(strengths.__getitem__, first_round))[::-1]


SECRETS = """
    card Bluffer
      text en "I hide a number. If the next racer guesses it, that one takes a point."
      before the race:
        secretly choose my number from 1 to 4
        the racer after me chooses the guess from 1 to 4
        if the guess is my number: give (the racer after me) 1 bronze
    card Sleeper
      text en "The same, but the guess comes a turn later."
      remember my number: 1 to 4
      before the race:
        secretly choose pick from 1 to 4
        set my number to pick
      at the start of my first turn:
        the racer after me chooses the guess from 1 to 4
        if the guess is my number: give (the racer after me) 1 bronze
    card Sapper
      text en "The same, with a mark on a space."
      remember a mine on (spot: 1 to 4): truth
      before the race:
        secretly choose pick from 1 to 4
        set a mine on pick to yes
      at the start of my first turn:
        the racer after me chooses the guess from 1 to 4
        if a mine on the guess: give (the racer after me) 1 bronze
    card Blabber
      text en "The same, but I move by my number before the guess."
      before the race:
        secretly choose my number from 1 to 4
        move me my number
        the racer after me chooses the guess from 1 to 4
        if the guess is my number: give (the racer after me) 1 bronze
"""


@pytest.mark.parametrize(("card", "right"), [("Bluffer", 0.25), ("Sleeper", 0.25), ("Sapper", 0.25), ("Blabber", 1)])
def test_a_secret_pick_is_guessed_no_better_than_what_is_in_view_allows(card, right):
    def guessed(cards):
        return records(plan(2000, [card, "Blank"], snippet=cards, track="mild"))["Blank"].bronze / 2000

    assert guessed(SECRETS) == pytest.approx(right, abs=0.04)
    assert guessed(SECRETS.replace("secretly ", "")) == 1
