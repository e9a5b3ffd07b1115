"""The 100 questions are model-labelled. `benchmarks/ask.py --questions` runs them all."""

import random
from functools import cache

import pytest

from oracle.ask.clauses import Question, Unread
from oracle.ask.reading import read_question
from tests.ask.players import QUESTIONS, graded, rules


@cache
def needs_a_search(at):
    try:
        return isinstance(read_question(rules(QUESTIONS[at]["game"]).program, QUESTIONS[at]["question"]), Question)
    except Unread:
        return False


@pytest.mark.slow
def test_those_with_a_position_and_those_that_are_looked_up():
    grades = {each["question"]: graded(each)[0] for at, each in enumerate(QUESTIONS) if not needs_a_search(at)}
    missed = {question: grade for question, grade in grades.items() if grade not in ("worked out", "right rule first")}
    assert set(missed.values()) <= {"another rule first"} and len(missed) <= 3, missed
    assert len(QUESTIONS) - len(grades) + list(grades.values()).count("worked out") >= 70


@pytest.mark.slow
@pytest.mark.parametrize("draw", range(2))
def test_a_seeded_sample_of_the_rest(draw):
    at = random.Random(0).sample([at for at in range(len(QUESTIONS)) if needs_a_search(at)], 2)[draw]
    grade, text = graded(QUESTIONS[at])
    assert grade in ("worked out", "right rule first"), text
