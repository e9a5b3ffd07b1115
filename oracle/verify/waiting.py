"""Which powers can act in another racer's turn, and which racers are as good as blanks while they wait."""

from __future__ import annotations

from collections.abc import Iterable

from oracle.language import ir
from oracle.language.walking import nodes_with_definitions
from oracle.verify import terms as t
from oracle.verify.footprints import of_routine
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
    return not waiting_reactions(subject, card)


def tells_idlers_from_blanks(subject: Subject, card: int) -> bool:
    """Whether a turn with this card, or with none, may ask which card a racer has, or pass to another racer midway."""
    program, turn = subject.program, subject.program.policies.turn
    own = [each for each in subject.web.in_a_turn() if each.clause.rule.card == card]
    footprints = list(map(subject.web.footprint, own))
    calls = {action for each in footprints for action in each.calls}
    calls |= {turn, *of_routine(turn).calls} if card == ir.NO_CARD else set()
    code = (*((each.bindings, each.guard, each.body) for each in own), *(action.body for action in calls))
    return _asks_for_a_card(code) or any(program.variable_named("active racer") in each.writes for each in footprints)


def _asks_for_a_card(code: Iterable[object]) -> bool:
    """To make a note against a racer's card tells the turn nothing, unless it reads such notes."""
    parts = list(nodes_with_definitions(tuple(code)))
    noted = {id(index) for part in parts if isinstance(part, ir.Write) for index in part.indices}
    return any(
        (isinstance(part, ir.Operation) and part.op is ir.Op.CARD_OF and id(part) not in noted)
        or (isinstance(part, ir.Read) and any(index.type == ir.CARD for index in part.variable.indices))
        for part in parts
    )
