import tomllib
from itertools import islice

import pytest

from oracle.ask import exploring
from oracle.ask.goals import Goal
from oracle.ask.impossibility import is_impossible
from oracle.ask.inquiries import _way_of, investigate
from oracle.ask.reading import read_question
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput
from oracle.symbolic.room import room_for_terms
from oracle.verify.sampling import Sampler
from tests.support import ROOT, write

RULES = Ruleset()


def asked(text, rules=RULES):
    return investigate(rules, read_question(rules.program, text))


def goal_of(text):
    return Goal.of(RULES, read_question(RULES.program, text))


def positions(result):
    return [({racer.card: racer.at for racer in way.case.racers}, way.case.dice) for way in result.ways]


def test_each_way_gets_its_smallest_position():
    result = asked("Centaur passes Banana", Ruleset(edition="2025"))
    assert positions(result) == [({"Centaur": 1, "Banana": 2}, (2,)), ({"Centaur": 28, "Banana": 29}, (2,))]
    assert result.is_complete


def test_a_pass_is_no_way_where_the_race_ends_before_it_resolves():
    result = asked("Centaur passes Banana")
    assert positions(result) == [({"Centaur": 1, "Banana": 2}, (2,))]
    assert result.is_complete


@pytest.mark.parametrize("text", ["Huge Baby meets Scoocher", "Baba Yaga meets Hare"])
def test_random_turns_find_no_way_that_z3_has_not(text):
    result, goal = asked(text), goal_of(text)
    assert result.is_complete

    def traits(outcome):
        cards, clauses, *rest = _way_of(outcome)
        return repr((cards, sorted(clause.heading for clause in clauses), rest))

    cases = islice(Sampler(goal.program, goal.tracks[0], goal.cards).scattered(), 400)
    reached = filter(None, (goal.reached_in(case) for case in cases if not any(r.tripped for r in case.racers)))
    seen, ways = set(map(traits, reached)), list(map(traits, result.ways))
    assert len(seen) > 3 and seen <= set(ways) and len(set(ways)) == len(ways)


def test_a_witness_that_takes_two_more_cards_and_an_arrow():
    result = asked("can Gunk be eliminated on its own turn?")
    (way,) = result.ways
    assert (result.answer, way.case.racers[0].card, way.summary()["at"]["Gunk"]) == ("yes", "Gunk", None)
    assert len(way.case.racers) == 3


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("can Gunk eliminate Banana?", "2 to 6 racers, with any cards, both tracks, edition fr"),
        ("can M.O.U.T.H. be eliminated by M.O.U.T.H.?", "2 to 6 racers, with any cards, both tracks, edition fr"),
        ("can Gunk be eliminated with Hare and Centaur?", "only Gunk, Hare, Centaur and blanks"),
        ("can Gunk be eliminated on its own turn with M.O.U.T.H. on mild", "only Gunk and M.O.U.T.H. in the race"),
    ],
)
def test_what_cannot_happen_is_proved_within_a_scope(text, scope):
    result = asked(text)
    assert (result.answer, result.ways, [each.verdict for each in result.properties]) == ("no", [], ["proved"])
    assert scope in result.properties[0].scope


# A question for each rule of happenings.rules that can come true.
POSSIBLE = {
    "A racer passes": "can Gunk pass someone",
    "A racer is passed": "can Gunk be passed by Hare",
    "A racer meets": "can Gunk meet Hare",
    "A racer lands on": "can Gunk land on Huge Baby",
    "A racer is tripped": "can Gunk trip",
    "A racer trips": "can Banana trip Gunk",
    "A racer eliminates": "can Copycat eliminate Gunk with M.O.U.T.H.",
    "A racer is eliminated": "can Gunk be eliminated",
    "A racer moves": "can Lackey move on another racer's turn",
    "A racer moves back": "can Gunk move back",
    "A racer warps": "can Sisyphus warp",
    "A racer is pushed": "can Gunk be pushed",
    "A racer finishes": "can Gunk finish with Stickler",
    "A racer wins": "can Gunk win",
    "A racer uses its power": "can Scoocher use its power",
}


@pytest.mark.parametrize(("rule", "text"), POSSIBLE.items())
def test_what_has_a_witness_is_never_proved_impossible(rule, text):
    goal = goal_of(text)
    assert goal.probes[0].clause.rule.name == rule
    assert asked(text).answer == "yes"
    with room_for_terms():
        assert not is_impossible(goal)


def test_every_verb_has_words_in_both_languages():
    words = tomllib.loads((ROOT / "rules" / "questions" / "words.toml").read_text(encoding="utf-8"))
    assert words["en"].keys() == words["fr"].keys()
    assert words["en"]["happenings"].keys() == words["fr"]["happenings"].keys() == POSSIBLE.keys()


def test_an_event_that_a_power_replaces_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(exploring, "TRIALS", 50)
    card = write(tmp_path / "tough.rules", "card Tough\n  instead of me being eliminated: take 1 bronze\n")
    rules = Ruleset(extra=(card,))
    assert asked("can Tough be eliminated with M.O.U.T.H. on mild", rules).answer == "no"
    anywhere = asked("can Tough be eliminated", rules)
    assert (anywhere.answer, anywhere.properties[-1].verdict) == ("undecided", "tested")


def test_a_power_from_the_deck_is_not_ruled_out_with_the_cards_that_are_not_racing():
    (way,) = asked("can Egg trip Gunk with Hare").ways
    assert way.case.start and "Gunk" in way.summary()["tripped"]


def test_a_verb_that_takes_no_second_racer_says_so():
    with pytest.raises(BadInput, match="said of one racer"):
        asked("Gunk wins Hare")
