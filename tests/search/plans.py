from oracle.search.batches import simulate
from oracle.search.plan import Plan
from tests.support import game


def plan(count, cards=None, *, snippet="", edition=None, track=None, featured=(), **options):
    program = game(snippet, edition)
    return Plan.of(
        program,
        count,
        cards=cards and tuple(map(program.card_named, cards)),
        featured=tuple(map(program.card_named, featured)),
        tracks=(program.track_named(track),) if track else (),
        **options,
    )


def records(planned):
    """By the card's name."""
    return {planned.program.card_name(card): record for card, record in simulate(planned).tally.cards.items()}
