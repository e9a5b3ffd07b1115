import pytest

from oracle.ask.asking import Wishes, reply_to_words
from oracle.ask.clauses import AS_HAPPENINGS
from oracle.ask.inquiries import Inquiry, investigate
from oracle.ask.looking_up import examples
from oracle.ask.proving import is_impossible
from oracle.ask.reading import read_question
from oracle.ask.sites import with_probes
from oracle.ask.vocabulary import languages
from oracle.ask.watching import Watch
from oracle.ask.ways import _all_the_others, way_of
from oracle.engine.rulesets import Ruleset
from tests.ask.players import rules
from tests.support import ROOT, write

WATCHED = with_probes(rules())


def asked(text, ruleset=None):
    """Without the other editions, which take longer than the answer."""
    watched, program = with_probes(ruleset) if ruleset else WATCHED, (ruleset or rules()).program
    return investigate(program, *watched, read_question(program, text))


def replied(text, ruleset=None):
    return reply_to_words(ruleset or rules(), text, Wishes())


def watch(text):
    return Watch(*WATCHED, read_question(rules().program, text))


def verdicts(result):
    return [each.verdict for each in result.properties]


@pytest.mark.slow
def test_a_warp_past_trips_nobody_and_that_is_proved():
    result = asked("Does Banana trip someone who warps past?")
    assert (result.answer, verdicts(result), result.ways[0].summary()["tripped"]) == ("no", ["proved"], [])


def test_yes_comes_with_its_turn_and_is_only_tested():
    result = asked("If Gunk makes my 6 a 5, does Lackey still move?")
    assert (result.answer, verdicts(result), result.ways[0].case.dice) == ("yes", ["tested"], (6,))


def test_it_depends_has_a_turn_for_each_side():
    result = asked("Does Banana trip Gunk?")
    assert (result.answer, [way.summary()["tripped"] for way in result.ways]) == ("depends", [["Gunk"], []])


def test_a_card_that_the_question_does_not_name_is_brought_in():
    (way,) = asked("Can M.O.U.T.H. eat Huge Baby?").ways
    assert (way.summary()["at"]["Huge Baby"], way.summary()["at"]["M.O.U.T.H."], len(way.case.racers)) == (None, 0, 3)


@pytest.mark.slow
def test_a_later_move_in_the_same_turn_is_not_the_warp():
    assert asked("Poisson-Ventouse peut-il suivre une téléportation ?").answer == "no"


def test_a_racer_who_has_finished_is_not_in_the_race():
    assert asked("Can Alchemist move 4 if Inchworm is in the race and he rolls a 1?").answer == "no"


@pytest.mark.slow
def test_another_edition_is_named_where_it_answers_otherwise():
    reply = replied("Can Blimp move back with Gunk?")
    assert (
        reply.json["answer"] == "yes"
        and {"options": ["--edition 2025"], "answer": "no"}.items() <= reply.json["otherwise"][0].items()
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Does Lackey move when he rolls a 6?", "not by its power"),
        ("If I pass Banana, do I roll?", "do not follow one from the other"),
        ("Can Legs jog Gunk?", "not one that can be played out"),
    ],
)
def test_what_could_mislead_is_looked_up(text, reason):
    reply = replied(text)
    assert (reply.json["answer"], reply.is_undecided) == ("see", True) and reason in reply.text


def test_the_solver_finds_the_ways_that_play_finds_and_no_other():
    result, ways = asked("Baba Yaga meets Hare"), {}
    inquiry = Inquiry(rules().program, watch("Baba Yaga meets Hare"))
    assert (
        [each.verdict for each in _all_the_others(inquiry, result.settings[0], ways)] == verdicts(result) == ["proved"]
    )

    def plainly(way):
        return way[0], frozenset(clause.heading for clause in way[1]), *way[2:]

    assert len(ways) > 3 and set(map(plainly, ways)) == {plainly(way_of(each)) for each in result.ways}


def test_two_cards_alone_give_the_ways_in_which_they_affect_each_other():
    way = asked("Hare and Stickler").ways[0]
    assert {each.reaction.clause.rule.name for each in way.trace.firings} == {"Hare", "Stickler"}


@pytest.mark.parametrize(
    ("text", "is_proved"),
    [
        ("can Gunk eliminate Banana?", True),
        ("can M.O.U.T.H. be eliminated by M.O.U.T.H.?", True),
        ("can Copycat eliminate Gunk?", False),
        ("can Banana trip Gunk?", False),
        ("can Coach boost Coach?", False),
        ("can Gunk get a bonus?", False),
    ],
)
def test_only_what_no_line_up_can_do_is_proved_impossible(text, is_proved):
    assert is_impossible(watch(text), WATCHED[0].tracks) == is_proved


def test_every_verb_has_a_rule_and_words_in_both_languages():
    words = languages(rules().program.folder)
    assert words["en"].keys() <= words["fr"].keys()
    ruled = {each.clause.rule.name for each in WATCHED[1]}
    assert words["en"]["happenings"].keys() == words["fr"]["happenings"].keys() == ruled
    assert {each.name for each in AS_HAPPENINGS.values()} <= ruled | WATCHED[0].actions.keys()
    assert words["en"]["terms"].keys() | words["fr"]["terms"].keys() <= WATCHED[0].terms.keys()


def test_a_new_card_brings_its_own_verb_and_a_replaced_event_does_not_count(tmp_path):
    card = 'card Tough\n  verbs en "shrug off"\n  instead of me being eliminated: take 1 bronze\n'
    ruleset = Ruleset(extra=(write(tmp_path / "tough.rules", card),))
    assert asked("Does Tough shrug off if M.O.U.T.H. lands on it?", ruleset).answer == "yes"
    assert asked("can Tough be eliminated with M.O.U.T.H. on mild", ruleset).answer == "no"


def test_a_game_with_no_words_for_questions_is_asked_in_its_own():
    reply = replied("Can someone win?", Ruleset(str(ROOT / "tests" / "games" / "goose")))
    assert reply.json["answer"] == "yes" and reply.json["ways"][0]["places"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["magical-athlete", "office-tower", "jerrycan-race", "biathlon"])
def test_the_examples_that_a_message_offers_work(game):
    for lang in ("en", "fr") if game in ("magical-athlete", "jerrycan-race") else ("en",):
        position, topic = examples(rules(game).program, lang)
        assert replied(position, rules(game)).outcomes and replied(topic, rules(game)).json["see"]
