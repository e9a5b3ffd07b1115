import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.ask.clauses import Question, Unread
from oracle.ask.lexicon import lexicon_of
from oracle.ask.positions import Situation
from oracle.ask.reading import read_question
from oracle.ask.understanding import Paraphrase
from oracle.engine.cases import Entrant, read_cases
from oracle.engine.endings import endings
from oracle.language.errors import BadInput
from tests.support import ROOT, game

CASES = read_cases(ROOT / "rules" / "magical-athlete" / "cases" / "rules.json")
WORDS = {
    "en": ("on", "eliminated", "tripped", "with", "rolls", "accepts", "declines", "chooses", ", then "),
    "fr": ("sur", "hors course", "à terre", "avec", "fait", "accepte", "refuse", "choisit", ", puis "),
}


def read(text):
    return read_question(game(), text)


def in_words(case, lang):
    on, out, down, having, rolls, accepts, declines, chooses, then = WORDS[lang]

    def name(racer):
        return racer if str(racer).startswith("Blank") else game().card_name(game().card_named(racer), lang)

    placed = [
        f"{name(racer.card)} {out if racer.at is None else f'{on} {racer.at}'}"
        + f" {down}" * racer.tripped
        + f" {having} {racer.bronze} bronze" * bool(racer.bronze)
        for racer in case.racers
    ]
    # After the main roll, each duel takes a die from either side.
    duelling = [racer for by, answer in case.choices if by == "Duelist" for racer in (by, answer)]
    main = case.dice[: len(case.dice) - len(duelling)]
    events = [f"{name(case.racers[0].card)} {rolls} {then.join(map(str, main))}"] * bool(main)
    events += [f"{name(racer)} {rolls} {die}" for racer, die in zip(duelling, case.dice[len(main) :], strict=True)]
    for by, answer in case.choices:
        picked = f"{chooses} {name(answer) if isinstance(answer, str) else answer}"
        events.append(f"{name(by)} {accepts if answer is True else declines if answer is False else picked}")
    track = game().track_named(case.track).rule
    return "; ".join([", ".join(placed), f"{on} {track.names.get(lang, track.name)}", *events])


@pytest.mark.parametrize("lang", WORDS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_every_case_of_the_rules_can_be_asked_in_words(case, lang):
    for edition in case.editions:
        question = read_question(game(edition=edition), in_words(case, lang))
        assert question.lang == lang
        # A case declines what it does not answer, and that ending comes first.
        outcome = endings(game(edition=edition), question.case, open_choices=True)[0].outcome
        outcome.case = case
        assert outcome.differences() == {}


@pytest.mark.parametrize(
    "text",
    [
        "Centaur on 2, M.O.U.T.H. on 4; Centaur rolls 3",
        "mouth on 4, centaur on 2; centaur rolls 3",
        "What happens if Centaur is on space 2 and M.O.U.T.H is at 4, and Centaur rolls a 3?",
        "Centaur on 2. M.O.U.T.H. on 4. Centaur rolls three.",
        "Centaur on 2 rolls 3\r\nMOUTH on 4\r\n",
        "\ufeff“Centaur” on\u00a02, M.O.U.T.H. on ４ – Centaur’s turn, rolls 3",
        "B.O.U.C.H.E. sur 4, Centaure sur 2\u202f; Centaure fait 3",
        "Que se passe-t-il si Centaure est à la case deux et Bouche en 4, et Centaure fait un 3 ?",
    ],
)
def test_one_position_however_it_is_typed(text):
    case = read(text).case
    assert (case.racers, case.dice) == ((Entrant("Centaur", 2), Entrant("M.O.U.T.H.", 4)), (3,))


def test_facts_go_to_the_racers_that_they_follow():
    case = read("Gunk and Hare on Start, tripped Banana on 4, with 2 bronze, Blank 2 has finished, Legs is out").case
    assert case.racers == (
        Entrant("Gunk", 0),
        Entrant("Hare", 0),
        Entrant("Banana", 4, tripped=True, bronze=2),
        Entrant("Blank 2", 30),
        Entrant("Legs", None),
    )


def test_the_seating_turns_to_whoever_plays():
    case = read("Gunk on 1, Hare on 2, Duelist on 3, on Galère, for 2 turns; Hare to play; Duelist rolls 4").case
    assert ([racer.card for racer in case.racers], case.track, case.turns) == (["Hare", "Duelist", "Gunk"], "wild", 2)


def test_a_reroll_is_a_choice_and_a_die():
    case = read("Magician on 1, Gunk on 9; Magician rolls 1, rerolls 6, declines").case
    assert (case.dice, case.choices) == ((1, 6), (("Magician", True), ("Magician", False)))


def test_memory_and_a_borrowed_power_can_be_typed():
    egg, mastermind = read("Egg has Hare's power and is on 3, Mastermind on 1 with tip Egg").case.racers
    assert (egg.memory, mastermind.memory) == ({"borrowed power": "Hare"}, {"tip": "Egg"})


def test_the_speaker_a_neighbour_and_a_cards_own_verb():
    case = read("I'm Rocket Scientist on 2 with Coach and I roll a 5 and double it, how far do I go?").case
    assert (case.racers, case.dice) == ((Entrant("Rocket Scientist", 2), Entrant("Coach", 2)), (5,))
    assert case.choices == (("Rocket Scientist", True),)


PASSES = "in a turn in which Centaur passes Banana, is it so that Banana trips Centaur?"
MEANINGS = {
    "Does Banana trip Centaur when Centaur overtakes it?": PASSES,
    "if centaur passed banana will banana trip centaur": PASSES,
    "Is Centaur tripped by Banana if Banana is passed by Centaur?": "in a turn in which Banana is passed by Centaur, "
    "is it so that Banana trips Centaur?",
    "Banane fait-elle trébucher le Centaure quand Centaure la double ?": PASSES,
    "Does Banana trip someone who teleports past?": "in a turn in which a racer warps past Banana, "
    "is it so that Banana trips that racer?",
    "Est-ce que Centaure fait reculer un athlète qu'il dépasse ?": "in a turn in which Centaur passes a racer, "
    "is it so that Centaur moves that racer back?",
    "Est-ce que je trébuche si je ne dépasse pas Banane ?": "in a turn in which it is not so that your racer passes "
    "Banana and your racer plays, is it so that your racer trips?",
    "Does Gunk slow down Legs?": "is it so that Gunk uses its power on Legs?",
    "Slime peut-il être éliminé pendant son tour ?": "in a turn in which Gunk plays, "
    "can it be that Gunk is eliminated?",
    "Can Copycat duel twice on Wild Wilds?": "in a turn in which the track is wild, can it be that Copycat uses the "
    "power of Duelist at least 2 times?",
    "Sac-à-Puces avance-t-il si le Génie se trompe ?": "in a turn in which Genius guesses wrong, "
    "is it so that Scoocher moves forwards?",
    "Centaur pases Bananna": "in a turn in which Centaur passes Banana, what happens? "
    "(“pases” is read as “passes”.) (“Bananna” is read as “Banana”.)",
    "Can Hypnotist warp a racer who has finished?": "in a turn in which first a racer crosses the line, "
    "can it be that Hypnotist warps that racer?",
    "Banane fait-elle tomber ceux qui la doublent ?": "in a turn in which a racer passes Banana, "
    "is it so that Banana trips that racer?",
    "Gunk vs Hare": "how do Gunk and Hare affect each other?",
}


@pytest.mark.parametrize(("text", "meant"), MEANINGS.items())
def test_what_is_understood(text, meant):
    assert Paraphrase(game(), read(text), "en").line() == f"Understood: {meant}"


@pytest.mark.parametrize(
    "text",
    [
        "Does Banana only trip Hare?",
        "Doesn't Banana trip Hare?",
        "Does Banana not trip Hare?",
        "Does Banana trip Hare next turn?",
        "Must Duelist duel?",
        "Does Inchworm stop Alchemist?",
        "Can Twin copy Egg?",
        "What happens if I roll a 6 with Sisyphus?",
        "How many spaces does Hare move on a 6?",
        "Does Lackey move on 6?",
        "Does Copycat copy Gunk if Gunk is in the lead?",
        "Does Sisyphus warp and lose a point?",
        "Does Gunk slow Hare when he rolls a 3?",
        "Does Gunk use my power?",
        "Does a warp trip me?",
        "Does Flip Flop trigger Banana?",
        "Est-ce que je trébuche si je dépasse pas Banane ?",
        "Centaur jumps over Banana quickly",
        "Banana on 4.5, Gunk on 2",
        "Banana on 4, Unicorn on 2",
        "Banana on 4, 5",
        "rolls 5",
    ],
)
def test_no_word_is_dropped_or_guessed_at(text):
    with pytest.raises(Unread):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Banana on 4, Banana on 5", "two places"),
        ("Blank on 4, Blank on 5", "Blank 2"),
        ("Gunk on 1, " * 500, "at most"),
    ],
    ids=range(3),
)
def test_a_position_that_makes_no_sense_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def test_a_new_card_is_known_by_its_name():
    program = game('card Dr. Who and Co\n  name fr "Docteur 9"\n  when I stop: do nothing\n')
    for name in ("Dr. Who and Co", "dr who and co", "Docteur 9"):
        assert read_question(program, f"{name} on 3, Gunk on 1").case.racers[0] == Entrant("Dr. Who and Co", 3)


PIECES = [
    *sorted({word for lang in ("en", "fr") for word in lexicon_of(game(), lang).known.values()}),
    *["0", "3", "-2", "99999999999", ",", ";", ".", "?", "²", "٣"],
]


@pytest.mark.slow
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(["Gunk on 2,", "Hare"]) | st.text(max_size=4), max_size=7))
def test_any_words_give_a_question_or_a_message(pieces):
    try:
        assert isinstance(read(" ".join(pieces)), Situation | Question)
    except BadInput as refusal:
        assert isinstance(refusal, Unread) or "question" in str(refusal)
