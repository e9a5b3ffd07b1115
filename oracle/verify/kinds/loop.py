"""A chain of powers and spaces that would go on for ever, if the game's loop rule did not cut it.

A long chain that makes progress is no loop. A loop counts even if points keep rising in it.

- `error`: nobody can end it.
- `warning`: a player can decline it, or a die can break it.
- `note`: the printed cards loop like this anyway, and the new card only fires along with them.

A power that has a limit, or that uses up its memory, is proved to end in any line-up. Any other is put
with up to two more cards, among the most racers that the game seats. Z3 then either proves that it fires
in no loop, or suggests one, which is played on the interpreter. Once a loop of severity `error` is found
on a track, larger line-ups are left alone there, unless you ask for `--deep`.

Where Z3 does not settle a line-up quickly, the compiled engine plays every turn of three racers instead, and the
verdict says so. A printed card that takes another's power before the race counts as that other card.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, product

from oracle.engine.cases import Case
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.language.text import listed
from oracle.verify.blame import first_loop
from oracle.verify.deep import crowded, sweep_all
from oracle.verify.findings import Finding, Property, Severity, Verdict, few
from oracle.verify.footprints import Web, holdings
from oracle.verify.frequency import loop_frequency
from oracle.verify.hunt import probe, prove
from oracle.verify.ranking import recurring
from oracle.verify.sightings import SWEPT_RACERS, Bag, Sighting
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import survey_of
from oracle.verify.trials import improvise, replayed
from oracle.verify.workers import Plan, Results

MOST_CARDS = 3
_SWEEPS_A_JOB = 10
_SWEPT = f"{SWEPT_RACERS} racers, nobody down, memories fresh: every position, seating, die and choice"

LineUp = tuple[int, ...]


@dataclass
class _Ledger:
    """What is known so far about one track."""

    track: Track
    number: int
    sightings: dict[frozenset[str], Sighting] = field(default_factory=dict)
    bags: dict[LineUp, Bag] = field(default_factory=dict)

    def enter(self, cards: LineUp, bag: Bag) -> None:
        self.bags[cards] = bag
        for sighting in bag.sightings:
            known = self.sightings.setdefault(sighting.needs, sighting)
            self.sightings[sighting.needs] = min(known, sighting, key=_weight)

    @property
    def found(self) -> list[Sighting]:
        """The new loops, without those that only add cards to a loop that is as bad."""
        new = [each for each in self.sightings.values() if each.is_new]
        return [a for a in new if not any(b.needs < a.needs and b.avoidable <= a.avoidable for b in new)]

    def is_hopeful(self, cards: LineUp) -> bool:
        """A line-up is no easier to prove than a part of it."""
        return all(bag.proved for fewer, bag in self.bags.items() if set(fewer) < set(cards))

    @property
    def has_error(self) -> bool:
        return any(not each.avoidable for each in self.found)


def _weight(sighting: Sighting) -> tuple[bool, int, int]:
    return sighting.avoidable, -len(sighting.fires), len(sighting.case.racers)


def plan(subject: Subject) -> Plan:
    program = subject.program
    (kept,) = yield [_recurring]
    web = Web(program, (program.reactions[at] for at in kept))
    ledgers = [_Ledger(track, program.tracks.index(track)) for track in subject.tracks]
    for size in range(MOST_CARDS + 1):
        batch = [(ledger, cards) for ledger in ledgers for cards in _line_ups(subject, web, ledger, size)]
        bags = yield [
            partial(probe, cards=cards, track=each.number, hopeful=each.is_hopeful(cards)) for each, cards in batch
        ]
        for (ledger, cards), bag in zip(batch, bags, strict=True):
            ledger.enter(cards, bag)
        batch = [(ledger, cards) for ledger, cards in batch if _wants_proof(subject, ledgers, ledger, cards)]
        bags = yield [partial(prove, cards=cards, track=each.number, bag=each.bags[cards]) for each, cards in batch]
        for (ledger, cards), bag in zip(batch, bags, strict=True):
            ledger.enter(cards, bag)
    slow = (yield from _go_deep(subject, ledgers)) if subject.deep else []
    findings = yield [partial(loop_frequency, finding=finding) for finding in _findings(subject, ledgers)]
    return [*findings, *_properties(subject, web, ledgers), *slow]


def _go_deep(subject: Subject, ledgers: list[_Ledger]) -> Plan:
    """Sweeps the line-ups that Z3 has cleared too, and lets Hypothesis loose on larger ones."""
    program = subject.program
    acting = sorted({each.clause.rule.card for each in subject.web.in_a_turn()} - {ir.NO_CARD})
    examined = {card.card for card in subject.cards}
    parts: list[tuple[_Ledger, list[LineUp]]] = []
    for ledger in ledgers:
        line_ups = [
            cards
            for size in range(1, SWEPT_RACERS + 1)
            for cards in combinations(acting, size)
            if not examined.isdisjoint(cards)
            and (cards not in ledger.bags or ledger.bags[cards].turns == 0)
            and not any(each.needs <= set(map(program.card_name, cards)) for each in ledger.found)
        ]
        parts += ((ledger, line_ups[at : at + _SWEEPS_A_JOB]) for at in range(0, len(line_ups), _SWEEPS_A_JOB))
    crowds = list(product(ledgers, sorted(examined) if subject.new else [ir.NO_CARD], (False, True)))
    answers = yield [
        *(partial(crowded, card=card, track=each.number, whole_races=whole) for each, card, whole in crowds),
        *(partial(sweep_all, line_ups=line_ups, track=each.number) for each, line_ups in parts),
    ]
    among_many = [(ledger, bag) for (ledger, _, _), bag in zip(crowds, answers, strict=False)]
    swept = [(ledger, bag) for (ledger, _), bags in zip(parts, answers[len(crowds) :], strict=True) for bag in bags]
    results: Results = []
    for ledger, bag in (*swept, *among_many):
        for sighting in (each for each in bag.sightings if each.is_new and each.needs not in ledger.sightings):
            results += _contradiction(subject, ledger, sighting)
            ledger.sightings[sighting.needs] = sighting
    return [*results, *_deep_properties(subject, [bag for _, bag in swept], [bag for _, bag in among_many])]


def _contradiction(subject: Subject, ledger: _Ledger, sighting: Sighting) -> Iterator[Finding]:
    cards = tuple(card.card for card in subject.program.cards if card.name in sighting.needs)
    bag, is_known = ledger.bags.get(cards), any(each.needs <= sighting.needs for each in ledger.found)
    if len(cards) <= MOST_CARDS and not is_known and (bag is None or bag.proved):
        message = (
            "This is a fault in oracle: a search found a loop that Z3 had ruled out. Trust the loop, and report this"
        )
        yield Finding("invariant", "error", tuple(map(subject.program.card_name, cards)), (ledger.track.name,), message)


def _deep_properties(subject: Subject, swept: list[Bag], among_many: list[Bag]) -> Iterator[Property]:
    name = "The slow searches find no other loop"
    if any(each.is_new for bag in swept for each in bag.sightings):
        yield Property(name, "refuted", subject.scope(f"{SWEPT_RACERS} racers"))
    elif swept:
        whole, rest = [bag for bag in swept if bag.exhausted], [bag for bag in swept if not bag.exhausted]
        if whole:
            yield Property(name, "exhausted", subject.scope(f"{len(whole):,} line-ups of {_SWEPT}"))
        if rest:
            reason = "where printed cards loop anyway, a turn goes too many ways, or memories cannot be fresh"
            yield Property(
                name, "tested", f"{sum(bag.turns for bag in rest):,} turns of {len(rest):,} line-ups {reason}"
            )
    is_refuted = any(each.is_new for bag in among_many for each in bag.sightings)
    examples = f"{sum(bag.turns for bag in among_many):,} turns and whole races of more than {SWEPT_RACERS} racers"
    yield Property(name, "refuted" if is_refuted else "tested", subject.scope(examples))


def _wants_proof(subject: Subject, ledgers: list[_Ledger], ledger: _Ledger, cards: LineUp) -> bool:
    """Not where one cannot succeed, nor, unless asked, where a card has to be rewritten anyway."""
    bag = ledger.bags[cards]
    if bag.proved or any(each.is_new or each.fires for each in bag.sightings):
        return False
    if subject.deep:
        return True
    is_small = len(cards) < MOST_CARDS
    if ledger.has_error:
        return False
    if not (bag.exhausted or bag.sightings):
        return is_small or not subject.is_all_new(ledger.track) or not any(each.has_error for each in ledgers)
    return (
        ledger.is_hopeful(cards) and not any(each.has_error for each in ledgers) and (is_small or not bag.out_of_effort)
    )


def _recurring(subject: Subject) -> list[int]:
    examined = [reaction for rule in subject.new for reaction in subject.reactions_of(rule)]
    try:
        web = recurring(survey_of(subject), examined)
    except (OutOfEffort, RecursionError):
        web = subject.web.recurring()
    # A power that hands out powers can start a loop among them without firing in it.
    in_a_turn = subject.web.in_a_turn()
    lenders = [each for each in _lenders(subject) if each.clause.rule in subject.new or each in in_a_turn]
    return sorted({subject.program.reaction_order[each] for each in (*web.reactions, *lenders)})


def _lenders(subject: Subject) -> list[ir.Reaction]:
    web = subject.web
    return [each for each in web.reactions if holdings(subject.program) & web.footprint(each).writes]


def _line_ups(subject: Subject, web: Web, ledger: _Ledger, size: int) -> Iterator[LineUp]:
    """Those in which each card could matter, and that hold something new and no loop that is known."""
    program, everything = subject.program, subject.is_all_new(ledger.track)
    if not (everything or subject.deep) and ledger.has_error:
        return
    in_play = [reaction for reaction in web.reactions if reaction not in subject.idle_on(ledger.track)]
    lenders = [reaction for reaction in _lenders(subject) if reaction in in_play]

    def influential(cards: Sequence[int]) -> set[ir.Rule]:
        held = Web(program, (each for each in in_play if each.clause.rule.card in (ir.NO_CARD, *cards)))
        found = held.recurring().influential()
        return {each.clause.rule for each in (*found, *(each for each in lenders if found and each in held.reactions))}

    candidates = sorted({rule.card for rule in influential(subject.pool)} - {ir.NO_CARD})
    for cards in combinations(candidates, size):
        rules = influential(cards)
        names = {rule.name for rule in rules}
        if not rules or not all(program.cards[card] in rules for card in cards):
            continue
        if (everything or not rules.isdisjoint(subject.new)) and not any(each.needs <= names for each in ledger.found):
            yield cards


# ---- Findings ----


def _findings(subject: Subject, ledgers: list[_Ledger]) -> Iterator[Finding]:
    shown: dict[frozenset[str], dict[str, Sighting]] = {}
    for ledger in ledgers:
        joined = [each for each in ledger.sightings.values() if not each.is_new and each.fires]
        for sighting in (*ledger.found, *joined):
            shown.setdefault(sighting.needs, {})[ledger.track.name] = sighting
    for by_track in shown.values():
        sighting = min(by_track.values(), key=lambda each: each.avoidable)
        tracks = [
            track.name
            for track in subject.tracks
            if (track.name in by_track and by_track[track.name].avoidable == sighting.avoidable)
            or _recurs(subject, sighting, replace(sighting.case, track=track.name))
        ]
        yield _finding(subject, sighting, tracks)


def holds_under(program: Program, finding: Finding) -> bool:
    return finding.witness is not None and first_loop(improvise(program, finding.witness), ()) is not None


def _recurs(subject: Subject, sighting: Sighting, case: Case) -> bool:
    loop = first_loop(improvise(subject.program, case), subject.new)
    return bool(
        loop and (frozenset(each.name for each in loop.needs), loop.avoidable) == (sighting.needs, sighting.avoidable)
    )


def _finding(subject: Subject, sighting: Sighting, tracks: list[str]) -> Finding:
    program = subject.program
    new = [rule for rule in subject.new if rule.name in (sighting.needs if sighting.is_new else sighting.fires)]
    others = [card for card in program.cards if card.name in sighting.needs and card not in new]
    rules = [*new, *others]
    first, rest = (rules[0].name if rules else "The board"), [rule.name for rule in rules[1:]]
    company = f" with {listed(rest)}" if rest else " on its own"
    severity: Severity = "warning" if sighting.avoidable else "error"
    message = f"{first} loops for ever{company}"
    if not sighting.is_new:
        severity, message = (
            "note",
            f"{first} fires along in a loop that {listed(rest) or 'the board'} can make without it",
        )
    elif sighting.avoidable:
        message = f"{first} can loop{company}, until a choice or a die ends it"
    cards = tuple(rule.name for rule in rules if rule.card != ir.NO_CARD)
    detail = ", ".join(rule.name for rule in rules if rule.card == ir.NO_CARD)
    finding = Finding("loop", severity, cards, tuple(tracks), message, detail=detail)
    outcome = improvise(program, sighting.case)
    assert outcome and outcome.trace.cuts
    return replace(finding, witness=replayed(program, outcome, finding.id))


# ---- Properties ----


def _properties(subject: Subject, web: Web, ledgers: list[_Ledger]) -> Iterator[Property]:
    for rule in subject.new:
        name = f"{rule.name} adds no endless loop"
        is_seen = any(rule.name in each.needs for ledger in ledgers for each in ledger.found)
        if is_seen or any(reaction.clause.rule is rule for reaction in web.reactions):
            yield from _about_a_rule(subject, name, rule, ledgers)
        elif subject.reactions_of(rule):
            yield Property(name, "proved", subject.scope(against="with any cards"))
    if unknown := [ledger for ledger in ledgers if subject.is_all_new(ledger.track)]:
        name = "Every chain ends"
        if refuted := [ledger for ledger in unknown if ledger.found]:
            yield Property(name, "refuted", _scope(subject, refuted))
            name = "Every chain ends, in line-ups that hold none of these loops"
        yield from _verdicts(subject, name, unknown, ir.NO_CARD, refuted=bool(refuted))


def _scope(subject: Subject, ledgers: list[_Ledger]) -> str:
    return subject.scope(against=f"loops of up to {MOST_CARDS} cards", tracks=[each.track for each in ledgers])


def _about_a_rule(subject: Subject, name: str, rule: ir.Rule, ledgers: list[_Ledger]) -> Iterator[Property]:
    refuted = [ledger for ledger in ledgers if any(rule.name in each.needs for each in ledger.found)]
    if refuted:
        yield Property(name, "refuted", _scope(subject, refuted))
    if stopped := [ledger for ledger in ledgers if ledger.found and ledger not in refuted]:
        yield Property(name, "undecided", f"{_scope(subject, stopped)}: another new card loops there; mend it first")
    if clear := [ledger for ledger in ledgers if not ledger.found]:
        yield from _verdicts(subject, name, clear, rule.card)


def _verdicts(
    subject: Subject, name: str, ledgers: list[_Ledger], card: int, refuted: bool = False
) -> Iterator[Property]:
    """The proof, and then a verdict for each line-up that it leaves out. It is about all line-ups with the card."""
    left: dict[Verdict, dict[str, Bag]] = {"exhausted": {}, "tested": {}, "undecided": {}}
    for ledger in ledgers:
        for cards, bag in ledger.bags.items():
            if card in (ir.NO_CARD, *cards) and not bag.proved and not any(each.is_new for each in bag.sightings):
                names = listed([subject.program.card_name(each) for each in cards]) or "no card"
                verdict: Verdict = (
                    "exhausted" if bag.exhausted else "tested" if bag.sightings or refuted else "undecided"
                )
                left[verdict][f"{names} on {ledger.track.name}"] = bag
    others = sum(map(len, left.values()))
    exceptions = f"; all but the {others} line-up{'s' * (others > 1)} below" if others else ""
    yield Property(name, "proved", _scope(subject, ledgers) + exceptions)
    timed_out = any(bag.out_of_effort for bag in left["undecided"].values())
    reasons = {
        "exhausted": _SWEPT,
        "tested": f"{sum(bag.turns for bag in left['tested'].values()):,} turns",
        "undecided": "the solver reached its limit" if timed_out else "neither a proof nor an example",
    }
    for verdict, bags in left.items():
        if bags:
            yield Property(name, verdict, f"{reasons[verdict]}, for {few(list(bags), 'line-ups')}", tuple(bags))
