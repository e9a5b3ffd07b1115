"""Which powers can act in another racer's turn, and which racers are all alike while they wait."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile

from oracle.language import ir
from oracle.language.walking import nodes_with_definitions
from oracle.verify import terms as t
from oracle.language.footprints import holdings, of_code, of_routine
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import survey_of


def waiting_reactions(subject: Subject, card: int) -> list[ir.Reaction]:
    """All but those that are proved to fire only in their owner's own turn."""
    in_a_turn = subject.web.in_a_turn()
    own = subject.reactions_of(subject.program.cards[card])
    return [each for each in own if each in in_a_turn and _can_wait(subject, each)]


def _can_wait(subject: Subject, reaction: ir.Reaction) -> bool:
    try:
        survey = survey_of(subject)
        out_of_turn = survey.out_of_turn(reaction)
        return survey.prover.possible(t.copy(survey.of_reaction(reaction).begun, 1), out_of_turn) and any(
            survey.can_start(cause, reaction, out_of_turn) for cause in survey.causes(reaction)
        )
    except (OutOfEffort, RecursionError):
        return True


def is_idle_while_waiting(subject: Subject, *, card: int) -> bool:
    return not waiting_reactions(subject, card) and all(each.clause.rule.card != card for each in _on_resuming(subject))


def _on_resuming(subject: Subject) -> list[ir.Reaction]:
    """Those that a position sets off as it is laid out, and no turn does."""
    web = subject.web
    in_a_turn = web.in_a_turn()
    return [each for each in web.set_off_by(of_routine(web.program.policies.resume).raises) if each not in in_a_turn]


def tells_idlers_apart(subject: Subject, card: int) -> bool:
    """Whether a turn with this card, or with none, may depend on which idler waits."""
    program, web = subject.program, subject.web
    active = program.variable_named("active racer")
    own = [each for each in (*web.in_a_turn(), *_on_resuming(subject)) if each.clause.rule.card == card]
    footprints = list(map(web.footprint, own))
    # A power that it borrows could do anything, and an idler that gets the turn is idle no more.
    if any(each.writes & {active, *holdings(program)} for each in footprints):
        return True
    routines: set[ir.Action | ir.Definition] = {action for each in footprints for action in each.calls}
    if card == ir.NO_CARD:
        policies = program.policies
        turn, resume = policies.turn, policies.resume
        after_handing_over = dropwhile(lambda each: active not in of_code(each).writes, _written_out(turn))
        if active in of_routine(resume).writes or of_code(tuple(after_handing_over)).raises:
            return True
        routines |= {turn, resume, *of_routine(turn).calls, *of_routine(resume).calls, policies.first, policies.awake}
        routines |= {each for each in policies.powers if not _is_the_own_card(each)}
    return _asks_for_a_card((*(each.code for each in own), *(r.body for r in routines)))


def _is_the_own_card(power: ir.Definition) -> bool:
    return power.body == ir.Operation(ir.CARD, ir.Op.CARD_OF, (ir.Local(ir.RACER, 0),))


def _written_out(action: ir.Action) -> Iterator[ir.Statement]:
    for statement in action.body:
        yield from _written_out(statement.action) if isinstance(statement, ir.Call) else (statement,)


def _asks_for_a_card(code: tuple[object, ...]) -> bool:
    """A note against a racer's card goes alike for any card, if no such note is read or made against a named one."""
    parts = list(nodes_with_definitions(code))
    noted = [index for part in parts if isinstance(part, ir.Write) for index in part.indices if index.type == ir.CARD]
    return (
        not all(map(_is_a_racers_card, noted))
        or sum(map(_is_a_racers_card, parts)) > len(noted)
        or any(isinstance(part, ir.Read) and any(each.type == ir.CARD for each in part.indices) for part in parts)
    )


def _is_a_racers_card(part: object) -> bool:
    return isinstance(part, ir.Operation) and part.op is ir.Op.CARD_OF
