"""Loops in one line-up on one track: a proof that there is none, or the loop itself."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from oracle.language import ir
from oracle.language.footprints import holdings, is_a_borrower, of_code
from oracle.verify.rounds import Round
from oracle.verify.sightings import SWEPT_RACERS, Bag, Search, Sighting
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.terms import Value

_LONGEST_CYCLE = 4
_NEARBY_TRIALS = 6
_FIRST_TRIALS = 12
_LAST_TRIALS = 100
# Shares of the solver's effort: for a first look, and where a search has already said a good deal.
_GLANCE = 0.04
_SECOND_OPINION = 0.05


def probe(subject: Subject, *, cards: tuple[int, ...], track: int, hopeful: bool, pool: tuple[int, ...]) -> Bag:
    """The quick part: the solver clears most line-ups at a glance, and the rest are searched."""
    search = Search(subject, cards, track, Bag(out_of_effort=True), pool=pool)
    if hopeful:
        with suppress(OutOfEffort, RecursionError):
            round = _round(search)
            round.prover.allow(_GLANCE)
            search.bag.proved, search.bag.out_of_effort = round.prune() or round.refine(), False
    is_small = len(cards) < SWEPT_RACERS
    if search.bag.proved or search.everywhere() or search.at_random(_FIRST_TRIALS * (3 if is_small else 1)):
        return search.bag
    if is_small:
        search.led_into(_FIRST_TRIALS, most_cards=2)
    return search.bag


def prove(subject: Subject, *, cards: tuple[int, ...], track: int, bag: Bag, known: Sequence[Sighting] = ()) -> Bag:
    """The slow part, for a line-up in which `probe` has seen no new loop."""
    search = Search(subject, cards, track, bag, known=known)
    if subject.deep or not (bag.exhausted or bag.own):
        _settle(search, 1)
    # A second opinion gets little more than the glance had.
    elif not bag.out_of_effort:
        _settle(search, _SECOND_OPINION)
    if not (bag.proved or bag.own) and not search.led_into(_FIRST_TRIALS) and not bag.exhausted:
        search.at_random(_LAST_TRIALS)
    return bag


def _settle(search: Search, share: float) -> None:
    bag, bag.out_of_effort = search.bag, False
    try:
        round = _round(search)
        round.prover.allow(share)
        bag.proved = round.prune() or round.refine()
        if not bag.proved:
            _follow_suggestions(search, round)
    except (OutOfEffort, RecursionError):
        bag.out_of_effort = True


def _round(search: Search) -> Round:
    subject, cards = search.subject, search.cards
    web, new = subject.web_of(cards, search.track), subject.new
    gives_powers = any(
        reaction.clause.rule in new and holdings(subject.program) & web.footprint(reaction).writes_to_others
        for reaction in web.reactions
    )
    # Another card may ask who has its power, so a borrower can matter to a loop without firing in it.
    is_watched = any(is_a_borrower(subject.program, rule) for rule in new if rule.card in cards) and any(
        holdings(subject.program) & of_code(each.code).reads
        for each in web.reactions
        if not is_a_borrower(subject.program, each.clause.rule)
    )
    is_all_new = subject.is_all_new(search.track) or gives_powers or is_watched
    new_seats = [seat for seat, card in enumerate(cards) if subject.program.cards[card] in new]

    def is_new(reaction: ir.Reaction, owner: Value) -> bool:
        """Its own text, or a power that a new card took or handed out."""
        return is_all_new or reaction.clause.rule in new or owner in new_seats

    return Round(web, search.track, cards, subject.program.seats[-1], is_new)


def _follow_suggestions(search: Search, round: Round) -> None:
    """Tries turns around the cycles that the solver finds, with as few racers as it can."""
    for cycle in round.cycles(range(1, _LONGEST_CYCLE + 1)):
        if not round.prover.possible(cycle):
            continue
        search.bag.suspected = True
        if any(round.prover.possible(cycle, round.roomy(size)) for size in search.sizes) or round.prover.possible(
            cycle
        ):
            spaces, tripped = round.position()
            sampler = search.sampler(len(spaces))
            if search.among(sampler.leading_to(spaces, tripped)) or search.scattered(sampler, _NEARBY_TRIALS, spaces):
                return
            if not search.bag.own and search.led_into(_NEARBY_TRIALS, around=spaces):
                return
