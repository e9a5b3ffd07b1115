"""The ways in which something can go, each with its smallest turn."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import zip_longest

from oracle.ask import clauses as said
from oracle.ask.clauses import Clause, Question, Unread, is_nameless
from oracle.ask.inquiries import Inquiry, Investigation
from oracle.ask.trials import Findings, Setting, plainest
from oracle.ask.watching import Bell, Oddity
from oracle.engine.improvising import improvise
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.proofs.verdicts import Obligations, Property, Trials, judged
from oracle.search.monitored import Sighting

MOST_WAYS = 10

_MOST_OF_A_WIDE_FIELD = 5
_MOST_REPLAYS = 120
_NO_OTHER_WAY = "There is no other way"

# Who plays, the clauses that fire, whether it loops, and each card that ends tripped, finished or eliminated.
Way = tuple[int, frozenset[ir.Clause], bool, frozenset[tuple[int, str]]]


def way_of(outcome: Outcome) -> Way:
    summary, race = outcome.summary(), outcome.names.race
    finish, fates = race.program.variable_named("space").range.high, set()
    for card, (name, at) in zip(race.cards, summary["at"].items(), strict=True):
        fate = "out" if at is None else "home" if at == finish else "down" if name in summary["tripped"] else ""
        fates |= {(card, fate)} if fate else set()
    return (
        race.cards[0],
        frozenset(each.reaction.clause for each in outcome.trace.firings),
        bool(outcome.trace.cuts),
        frozenset(fates),
    )


def _distinct(
    inquiry: Inquiry, sightings: Sequence[Sighting], key: Callable[[Outcome], Hashable]
) -> dict[Hashable, tuple[Bell, Outcome]]:
    """The replays are shared out among turns that look different from afar."""
    groups: dict[object, list[Sighting]] = {}
    for each in sightings:
        groups.setdefault((each.monitor, each.fired, each.firings), []).append(each)
    rounds = zip_longest(*sorted(groups.values(), key=lambda group: (len(group[0].cards), group[0].firings)))
    found: dict[Hashable, tuple[Bell, Outcome]] = {}
    for bell, outcome in inquiry.trials.replays(
        [each for one in rounds for each in one if each][:_MOST_REPLAYS], _MOST_REPLAYS
    ):
        found.setdefault(key(outcome), (bell, outcome))
    return found


def _told(
    inquiry: Inquiry, ways: Sequence[tuple[Bell, Outcome]], key: Callable[[Outcome], Hashable]
) -> list[tuple[str, Outcome]]:
    def shrunk(bell: Bell, outcome: Outcome) -> Outcome:
        return inquiry.shown(inquiry.trials.shrunk(outcome, bell, lambda each: key(each) == key(outcome)))

    return [("way" if ways[1:] else "", shrunk(*each)) for each in ways]


def of_a_situation(inquiry: Inquiry) -> Investigation | None:
    """Those in which most happens come first, and those that cross the line last."""
    found, _ = inquiry.gathered()
    needed = Oddity.AT_START | Oddity.AT_THE_END
    for bell in plainest(found.bells):
        needed |= bell.oddity
    ways = _distinct(inquiry, found.of(each for each in found.bells if each.oddity in needed), way_of)
    if not ways:
        return None
    properties: list[Property] = []
    is_bare = all(each.verb in (said.PRESENT, said.PLAYS) for each in inquiry.question.given if each.is_a_state)
    if len(found.settings) == 1 and is_bare and len(ways) < MOST_WAYS:
        properties += _all_the_others(inquiry, found.settings[0], ways)
    most = MOST_WAYS if len(found.settings) == 1 and is_bare else _MOST_OF_A_WIDE_FIELD
    plain_first = sorted(
        ways.values(), key=lambda each: (Oddity.AT_THE_END in each[0].oddity, len(each[1].trace.firings))
    )
    turns = _told(inquiry, plain_first[:most], way_of)
    turns.sort(key=lambda each: (len(each[1].summary()["places"]), -len(each[1].trace.firings) * bool(properties)))
    lead = ("ways" if turns[1:] else "one way") + ("" if properties else " at least")
    return Investigation(inquiry.question, "yes", lead, {"count": len(turns)}, turns, properties, found.settings)


def _all_the_others(inquiry: Inquiry, setting: Setting, ways: dict[Hashable, tuple[Bell, Outcome]]) -> list[Property]:
    """Z3 adds the ways that chance has missed, and may prove that there are no more."""
    from oracle.ask.proving import STEPS, can_be_proved, differs_from, examples
    from oracle.symbolic.room import room_for_terms
    from oracle.symbolic.smt import Allowance

    def are_all_found() -> bool:
        for case in examples(inquiry.watch, setting, Allowance(STEPS), differs_from(ways)):
            outcome = improvise(inquiry.trials.program, case)
            bells = [each for each in (outcome.trace.alarms if outcome else ()) if isinstance(each, Bell)]
            if not (outcome and bells) or way_of(outcome) in ways or len(ways) == MOST_WAYS:
                return False
            ways[way_of(outcome)] = bells[0], outcome
        return True

    proof = Obligations(inquiry.scope([setting], 0, "all upright on the track, with no bronze"))
    if can_be_proved(inquiry.watch, [setting]):
        with room_for_terms():
            proof.discharge(_NO_OTHER_WAY, one_whole_turn=are_all_found)
    return [judged(_NO_OTHER_WAY, Trials(proof.scope, ()), proof)] * proof.are_discharged


# ---- Two cards ----


def either_affects_the_other(question: Question) -> Question:
    one, other = question.racers
    pairs = (one, other), (other, one)
    return replace(
        question, is_closed=False, clauses=tuple(Clause(said.ANY_POWER, *each, is_asked=True) for each in pairs)
    )


def of_a_pair(inquiry: Inquiry, question: Question) -> Investigation:
    """Turns in which one's power acts on the other, or both powers act."""
    cards, found = frozenset(inquiry.trials.named), Findings()
    for size in range(inquiry.size, min(inquiry.size + 1, inquiry.program.seats[-1]) + 1):
        found += inquiry.trials.within(Setting(inquiry.trials.named, size, inquiry.tracks[0]))

    def key(outcome: Outcome) -> Hashable:
        fired = frozenset(
            (each.reaction.clause, outcome.names.race.cards[each.owner]) for each in outcome.trace.firings
        )
        return fired, bool(outcome.trace.cuts), frozenset(each for each in way_of(outcome)[3] if each[1] == "out")

    def has_both(outcome: Outcome) -> bool:
        return cards <= {
            outcome.names.race.cards[each.owner] for each in outcome.trace.firings if each.owner != ir.NOBODY
        }

    upright = found.of(
        each for each in found.bells if not each.oddity & (Oddity.PLAYER_IS_DOWN | Oddity.ANOTHER_IS_DOWN)
    )
    sightings = [each for each in upright if each.monitor.holds or cards <= each.fired]  # type: ignore[union-attr]
    ways = [each for each in _distinct(inquiry, sightings, key).values() if each[0].holds or has_both(each[1])]
    ways.sort(key=lambda each: (not has_both(each[1]), not each[0].holds, len(each[1].trace.firings)))
    turns = _told(inquiry, ways[:_MOST_OF_A_WIDE_FIELD], key)
    tested = Property(_NO_OTHER_WAY, "tested", inquiry.scope(found.settings, found.turns))
    lead = "pair ways" if turns[1:] else "pair way" if turns else "pair apart"
    properties = [tested] * (len(ways) <= _MOST_OF_A_WIDE_FIELD)
    return Investigation(
        question, "yes" if turns else "undecided", lead, {"count": len(turns)}, turns, properties, found.settings
    )


# ---- Loops ----


def without_the_loop(question: Question) -> Question:
    if any(each.verb not in (said.LOOPS, said.PRESENT) or each.is_negated for each in question.clauses):
        raise Unread
    if any(map(is_nameless, question.racers)):
        raise Unread
    return replace(question, clauses=tuple(Clause(said.PRESENT, name) for name in question.racers))


def of_a_loop(inquiry: Inquiry, question: Question) -> Investigation:
    """That there is none is for `check` to prove."""
    if (outcome := inquiry.trials.loop(inquiry.size, inquiry.tracks)) is None:
        raise Unread("no loop")
    return Investigation(question, "yes", "it can", {}, [("", inquiry.shown(outcome))])
