"""Proves that a power adds no endless chain: in any line-up if it can, and else in each line-up of a few cards."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from oracle.language import ir
from oracle.language.footprints import Web, holdings, is_a_borrower, of_code
from oracle.language.program import Track
from oracle.language.text import listed
from oracle.proofs.ranking import recurring
from oracle.proofs.rounds import Round
from oracle.proofs.scopes import LineUp, Scope
from oracle.proofs.survey import Survey
from oracle.proofs.verdicts import Obligations
from oracle.symbolic import terms as t
from oracle.symbolic.smt import Z3, Allowance
from oracle.symbolic.terms import Value


def in_any_line_up(scope: Scope, rules: Collection[ir.Rule], survey: Survey) -> tuple[Obligations, list[int]]:
    """With no rules, it is asked of them all. Also gives the numbers of the reactions that might fire for ever."""
    obligations, program = Obligations(scope.text), scope.program
    examined = [each for each in scope.web.reactions if each.clause.rule in rules or not rules]
    left = [scope.web.recurring()]

    def by_ranking() -> bool:
        left[0] = recurring(survey, examined, others=not rules)
        return not any(each in left[0].reactions for each in examined)

    # A power that hands out powers can start a loop among them without firing in it.
    in_a_turn = scope.web.in_a_turn()
    lenders = [each for each in _lenders(scope.web) if each.clause.rule in rules or each in in_a_turn]
    obligations.discharge(
        "none of its clauses goes on firing",
        nothing_that_recurs_sets_it_off=partial(_is_off_every_cycle, scope.web, examined, survey.allowance),
        it_takes_a_step_that_nothing_takes_back=by_ranking,
    )
    if any(each in examined for each in lenders) and (rules or obligations.open):
        obligations.discharge("the powers that it hands out make no loop")
    return obligations, sorted({program.reaction_order[each] for each in (*left[0].reactions, *lenders)})


def _is_off_every_cycle(web: Web, examined: Sequence[ir.Reaction], allowance: Allowance) -> bool:
    """Those that fire for ever spend no use, and each of them is set off by another of them."""
    solver = Z3(allowance)
    recurs = {each: 0 if each.clause.counters else t.unknown(0, 1) for each in web.reactions}
    for reaction, does in recurs.items():
        causes = (recurs[each] for each in recurs if (reaction.event, reaction.mode) in web.footprint(each).raises)
        solver.require(t.implies(does, t.any_of(causes)))
    return not solver.possible(t.any_of(recurs[each] for each in examined))


def _lenders(web: Web) -> list[ir.Reaction]:
    """A `while` counts too: it changes what other powers do without ever firing among them."""
    given = holdings(web.program)
    return [each for each in web.reactions if each.clause.is_lasting or given & web.footprint(each).writes]


def line_ups(scope: Scope, rules: Collection[ir.Rule], kept: Sequence[int]) -> Iterator[tuple[LineUp, Track]]:
    """Those in which each card could matter to a loop, and one of the rules too if there are any."""
    program, lenders = scope.program, _lenders(scope.web)
    for track in scope.tracks:
        in_play = [program.reactions[at] for at in kept if program.reactions[at] not in scope.idle_on(track)]

        def influential(cards: Sequence[int], in_play: Sequence[ir.Reaction] = in_play) -> set[ir.Rule]:
            held = Web(program, (each for each in in_play if each.clause.rule.card in (ir.NO_CARD, *cards)))
            found = held.recurring().influential()
            return {each.clause.rule for each in held.reactions if each in found or (found and each in lenders)}

        for cards in scope.line_ups(sorted({rule.card for rule in influential(scope.pool)} - {ir.NO_CARD}), track):
            found = influential(cards)
            if found and all(program.cards[card] in found for card in cards) and (found & {*rules} or not rules):
                yield cards, track


def in_each(scope: Scope, rules: Collection[ir.Rule], share: Sequence[tuple[LineUp, Track]], steps: int) -> Obligations:
    """It stops at the first line-up that Z3 does not clear, since the claim is then no more than tested."""
    obligations, allowance = Obligations(scope.text), Allowance(steps)
    for cards, track in share:
        names = listed(list(map(scope.program.card_name, cards))) or "the board"
        if not obligations.discharge(
            f"no round of a loop has {names}, on {track.name}",
            no_round_comes_back_to_its_start=partial(_has_no_round, scope, rules, cards, track, allowance),
        ):
            break
    return obligations


def _has_no_round(scope: Scope, rules: Collection[ir.Rule], cards: LineUp, track: Track, allowance: Allowance) -> bool:
    program, web = scope.program, scope.web_of(cards, track)
    gives_powers = any(
        each.clause.is_lasting or holdings(program) & web.footprint(each).writes_to_others
        for each in web.reactions
        if each.clause.rule in rules
    )
    # Another card may ask who has its power, so a borrower can matter to a loop without firing in it.
    is_watched = any(is_a_borrower(program, rule) for rule in rules if rule.card in cards) and any(
        holdings(program) & of_code(each.code).reads
        for each in web.reactions
        if not is_a_borrower(program, each.clause.rule)
    )
    seats = [seat for seat, card in enumerate(cards) if program.cards[card] in rules]

    def is_examined(reaction: ir.Reaction, owner: Value) -> bool:
        """Its own text, or a power that it took or handed out."""
        return not rules or gives_powers or is_watched or reaction.clause.rule in rules or owner in seats

    return Round(web, track, cards, scope.sizes[-1], is_examined, allowance).is_impossible()
