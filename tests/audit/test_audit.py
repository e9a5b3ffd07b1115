"""A seeded sample of what `benchmarks/audit.py` runs in full."""

import pytest

from tests.audit.designs import drawn
from tests.audit.plain_play import played, troubles
from tests.audit.plants import CARDS, PLANTS, planted
from tests.audit.reporting import missed
from tests.support import game


def test_nothing_goes_wrong_without_a_new_card():
    tally = played(game(), games=300)
    assert (tally.races, tally.unfinished, tally.with_a_cut.races) == (12_000, 0, 0)


@pytest.mark.parametrize("part", [slice(8), pytest.param(slice(8, None), marks=pytest.mark.slow)])
def test_what_goes_wrong_in_plain_play_is_reported(part):
    troubled = {design: kinds for design, kinds in troubles(drawn(12, 1)[part]).items() if kinds}
    assert len(troubled) >= 2
    assert [design.text("Mine") for design, kinds in troubled.items() if missed(design.text("Mine"), kinds)] == []


@pytest.mark.slow
def test_a_kind_that_is_not_reported_counts_as_missed():
    assert missed("card Mine\n  before the race: take 1 bronze\n", {"loop"}) == {"loop"}


@pytest.mark.slow
@pytest.mark.parametrize(("number", "kind"), list(enumerate(PLANTS)))
def test_a_planted_defect_is_found(number, kind):
    text = next(filter(None, (planted(kind, card) for card in CARDS[3 * number :])))
    assert missed(text, {kind}, is_a_revision=True) == set()
