import pytest

from oracle.language.errors import BadInput
from tests.support import game, outcome

CARD = 'card Mine\n  when my main roll is 2: move me 3\n  promise "It holds.":\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CARD + "    when I move: let gap be 1\n", "claims nothing"),
        (CARD + "    when I move:\n      move me 1\n      expect yes\n", "only watches"),
        (CARD + "    when I move:\n      set my bronze to 1\n      expect yes\n", "only watches"),
        (CARD + "    instead of me tripping: expect no\n", "only watches"),
        (
            CARD + "    remember my tally: 0 to 1\n    when I move: expect yes\n  when I stop: set my tally to 1\n",
            "tally",
        ),
        ("card Mine\n  when I move: expect the distance > 0\n", "belongs in a `promise"),
        ('card Mine\n  when I move: edge warp "x"\n', "belongs in an action"),
        ('card Mine\n  action hop: edge leap "x"\n', "zero-move or warp"),
    ],
)
def test_a_promise_cannot_reach_into_the_race(text, message):
    with pytest.raises(BadInput, match=message):
        game(text)


def test_a_race_runs_without_its_promises():
    program = game(CARD + "    when I move: expect no\n")
    played = outcome(program, {"Mine": 4, "Scoocher": 0}, dice=[2])
    assert played.summary()["at"] == {"Mine": 9, "Scoocher": 1}
