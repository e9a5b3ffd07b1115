"""Reads the words of a question from left to right into clauses. Every word must find a place.

Where words can mean several things each is tried, the likeliest first, so a question has a row of readings.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from oracle.ask import clauses as said
from oracle.ask.clauses import ITSELF, ME, PRONOUN, Clause, Verb, is_nameless
from oracle.ask.lexicon import SOMEONE, Lexicon, Match, Someone
from oracle.ask.words import Word

_FACES = range(1, 7)
_MOST_STEPS = 4_000


@dataclass(frozen=True)
class Draft:
    """A question as far as it has been read."""

    clauses: tuple[Clause, ...] = ()
    ask: str = ""
    about: str | None = None
    # The card that "I" is.
    me: str | None = None
    # The card in "I roll a 6 with A", which may be the speaker's own.
    beside_me: str | None = None
    track: str | None = None
    turns: int = 1
    race: int | None = None
    is_closed: bool = False
    is_inferred: bool = False
    nameless: int = 0
    # ---- The clause that is under way. With no subjects of its own, it goes on about the last ones. ----
    subjects: tuple[Someone, ...] = ()
    is_fresh: bool = False
    # Whether something parts it from the last clause, so that it cannot be adding to that.
    is_parted: bool = True
    link: str = ""
    asks: str = ""
    voice: str = ""
    is_negated: bool = False
    # An object that has come before its verb.
    early_object: str | None = None
    needs_a_verb: bool = False
    # ---- The sentence around it. ----
    is_in_the_asked: bool = False
    # What a relative clause has interrupted: the subjects, and what they were to be asked.
    waiting: tuple[tuple[Someone, ...], str] | None = None
    # The racer that was named last, if nothing has come since.
    antecedent: str | None = None
    # How many of the last clauses were made at once, by one verb.
    made: int = 0

    @property
    def is_midway(self) -> bool:
        return bool(self.voice or self.is_negated or self.early_object or self.needs_a_verb)

    @property
    def last(self) -> Clause | None:
        """The clause that can still be added to."""
        return self.clauses[-1] if self.made and not (self.is_parted or self.is_fresh or self.is_midway) else None

    def amended(self, **changes: Any) -> Draft:
        kept, made = self.clauses[: -self.made], self.clauses[-self.made :]
        return replace(self, clauses=(*kept, *(replace(each, **changes) for each in made)), antecedent=None)

    def aside(self, *clauses: Clause) -> Draft:
        """They go before the clause that can still be added to."""
        at = len(self.clauses) - self.made
        return replace(self, clauses=(*self.clauses[:at], *clauses, *self.clauses[at:]))

    def meeting(self, racer: Someone) -> tuple[Draft, Someone]:
        draft = self
        if racer.name == SOMEONE:
            draft, racer = replace(self, nameless=self.nameless + 1), replace(racer, name=f"?{self.nameless + 1}")
        told = [Clause(said.TRIPPED, racer.name)] * racer.is_tripped
        told += [Clause(racer.deed, racer.name, place=racer.place, link="of")] if racer.deed else []
        if told:
            draft = draft.aside(*told) if draft.last else replace(draft, clauses=(*draft.clauses, *told), made=0)
        return replace(draft, race=racer.race or draft.race), racer


class Parser:
    def __init__(self, lexicon: Lexicon, words: Sequence[Word], *, declared: bool) -> None:
        self._lexicon, self._words, self._declared = lexicon, words, declared
        # How many words some reading has got through.
        self.reached = 0

    def readings(self) -> Iterator[Draft]:
        options: dict[int, list[Match]] = {}
        stack, seen = [(0, Draft())], set[tuple[int, Draft]]()
        while stack and len(seen) < _MOST_STEPS:
            if (item := stack.pop()) in seen:
                continue
            seen.add(item)
            at, draft = item
            self.reached = max(self.reached, at)
            if at == len(self._words):
                yield from filter(None, [_closed(draft)])
                continue
            if at not in options:
                options[at] = self._lexicon.matches(self._words, at, declared=self._declared)
            following = ((match.end, self._step(draft, match, self._words[at : match.end])) for match in options[at])
            stack += reversed([(end, each) for end, each in following if each])

    def _step(self, draft: Draft, match: Match, words: Sequence[Word]) -> Draft | None:
        kind, inverted = match.sense.kind, next((each.inverted for each in words if each.inverted), "")
        if kind in ("where", "points", "what", "next", "how"):
            racer = match.racer or (Someone(self._lexicon.pronoun(inverted)) if inverted and kind == "where" else None)
            return _wondering(draft, kind, racer)
        if inverted:
            if not (asking := _inverted(_resumed(draft), Someone(self._lexicon.pronoun(inverted)))):
                return None
            draft = asking
        if kind in ("state", "deed", "triggers"):
            return _predicate(draft, match, self._lexicon, words)
        return _STEPS[kind](draft, match)


def _closed(draft: Draft) -> Draft | None:
    """Racers who are only named are in the race."""
    if draft.is_midway or draft.asks or draft.link or draft.waiting:
        return None
    if not draft.is_fresh:
        return draft
    is_company = bool(draft.clauses) and draft.made > 0 and draft.is_closed
    if not is_company and any(not each.is_a_state or each.is_asked for each in draft.clauses):
        return None
    if any(is_nameless(each.name) for each in draft.subjects):
        return None
    like = draft.clauses[-1] if is_company else Clause(said.PRESENT)
    return replace(
        draft, clauses=(*draft.clauses, *(replace(like, subject=each.name) for each in draft.subjects)), is_fresh=False
    )


def _resumed(draft: Draft) -> Draft:
    """A relative clause is over, and its racer has a verb to come."""
    if not (draft.waiting and draft.last):
        return draft
    return replace(draft, subjects=draft.waiting[0], asks=draft.waiting[1], waiting=None, is_fresh=True, is_parted=True)


def _inverted(draft: Draft, pronoun: Someone) -> Draft | None:
    if draft.link or draft.ask in ("does", "can"):
        return None
    subjects = draft.subjects if draft.is_fresh else (pronoun,)
    return replace(draft, asks=draft.asks or "does", subjects=subjects, is_fresh=True, is_parted=False)


def _wondering(draft: Draft, kind: str, racer: Someone | None) -> Draft | None:
    if (closed := _closed(draft)) is None or (draft.ask and (draft.ask, kind) != ("what", "what")):
        return None
    draft = replace(closed, ask=kind, is_parted=True, made=0, antecedent=None)
    if racer is None:
        return draft if kind not in ("where", "points") else None
    if racer.deed and kind != "points":
        return None
    draft, racer = draft.meeting(racer)
    if kind == "what":
        return replace(draft.aside(Clause(said.PRESENT, racer.name)), subjects=(racer,), is_inferred=True)
    return replace(draft, about=racer.name, subjects=(racer,))


def _racer(draft: Draft, match: Match) -> Draft | None:
    assert match.racer is not None
    name = match.racer.name
    if name == ITSELF:
        # "Rolls a 6 himself."
        return draft if draft.last and draft.last.amounts else None
    if draft.is_fresh and draft.voice == "be" and [each.name for each in draft.subjects] == [ME]:
        return _as(replace(draft, voice=""), name)
    if draft.link == "as":
        return _as(replace(draft, link=""), name)
    if (
        draft.voice == "be"
        and not draft.is_fresh
        and draft.is_parted
        and not (draft.link or draft.asks or match.racer.is_two)
    ):
        # "Is A tripped?"
        draft, racer = replace(draft, asks="does").meeting(match.racer)
        return replace(draft, subjects=(racer,), is_fresh=True, is_parted=False, antecedent=racer.name)
    if draft.voice or draft.is_negated or (draft.is_fresh and not draft.is_parted) or (draft.waiting and draft.last):
        return None
    if draft.early_object and draft.subjects:
        return None
    if draft.is_fresh and is_nameless(name) and not draft.asks:
        return None
    draft, racer = draft.meeting(match.racer)
    subjects = (*draft.subjects, racer) if draft.is_fresh else (racer,)
    if racer.is_two:
        draft, racer = draft.meeting(match.racer)
        subjects = (*subjects, racer)
    return replace(draft, subjects=subjects, is_fresh=True, is_parted=False, antecedent=racer.name)


def _as(draft: Draft, name: str) -> Draft | None:
    if is_nameless(name) or draft.me or draft.asks:
        return None
    present = (*draft.clauses, Clause(said.PRESENT, name))
    return replace(
        draft,
        me=name,
        clauses=present,
        subjects=(Someone(name),),
        is_fresh=False,
        is_parted=True,
        link="",
        made=0,
        is_inferred=True,
    )


def _predicate(draft: Draft, match: Match, lexicon: Lexicon, words: Sequence[Word]) -> Draft | None:
    verb, kind, slots = match.sense.verb, match.sense.kind, dict(match.slots)
    assert verb is not None
    if kind == "state" and (last := draft.last) and not last.is_a_state:
        if verb == said.SPACE and last.place is None and not draft.waiting:
            # In "moves on 6", that may as well be a roll.
            is_a_face = slots["p"] in _FACES and len(words) == 2
            return None if is_a_face else draft.amended(place=slots["p"])
        if verb == said.FINISHED and last.verb.kind != "fact":
            return draft.aside(Clause(Verb("happening", "A racer finishes"), last.object or last.subject))
        if not (draft.waiting or last.verb.kind == "fact"):
            return None
    draft = _resumed(draft)
    if not draft.subjects or (draft.is_in_the_asked and not draft.link) or draft.link == "as":
        return None
    # One verb may follow another with no pause only where facts are listed.
    if draft.last and (verb.kind not in ("fact", "variable") or draft.last.verb.kind not in ("fact", "variable")):
        return None
    subjects, other = [each.name for each in draft.subjects], None
    if match.is_of_me and subjects not in ([ME], [draft.me]):
        return None
    is_passive = kind == "deed" and draft.voice in ("be", "get") and not words[0].key.endswith("ing")
    if (kind == "state" and draft.voice == "get") or (match.has_a_gap != bool(is_passive or draft.early_object)):
        return None
    if match.racer:
        if match.racer.deed and (verb.kind != "power" or not draft.asks):
            return None
        draft, racer = draft.meeting(match.racer)
        other = racer.name
    other = other or draft.early_object
    if match.sense.is_mutual:
        if len(subjects) != 2:
            return None
        other = subjects.pop()
    elif any(each.is_two for each in draft.subjects):
        return None
    if (owner := match.sense.owner) and not is_passive:
        is_known = any(owner in each.racers for each in draft.clauses)
        if not (
            subjects == [owner] or (subjects == [ME] and draft.me == owner) or (subjects == [PRONOUN] and is_known)
        ):
            return None
        subjects = [owner]
    elif owner:
        return None
    if kind == "deed" and draft.link == "who" and not draft.voice and words[0].key.endswith("ed"):
        # "A racer who has finished" did so earlier.
        draft = replace(draft, link="after")
    clause = Clause(
        verb,
        object=other,
        amounts=tuple(int(slots[each]) for each in ("n", "less", "more") if each in slots),
        comparison="less" if "less" in slots else "more" if "more" in slots else "exactly",
        target=int(slots["to"]) if "to" in slots else None,
        origin=int(slots["from"]) if "from" in slots else None,
        place=slots.get("p"),
        is_negated=draft.is_negated,
        is_asked=bool(draft.asks),
        link=draft.link if draft.link in ("after", "before") else "",  # type: ignore[arg-type]
    )
    if kind == "triggers":
        if not (draft.asks and other and (cause := _cause(draft, other, lexicon))):
            return None
        draft, made = cause, [replace(clause, subject=other, object=None)]
    elif any(each.deed for each in draft.subjects):
        return None
    elif is_passive:
        made = [replace(clause, subject=None, object=each) for each in subjects]
    else:
        made = [replace(clause, subject=each) for each in subjects]
    if draft.asks and (draft.ask or (made[1:] and verb != said.LOOPS)):
        return None
    return replace(
        draft,
        clauses=(*draft.clauses, *made),
        ask=draft.asks or draft.ask,
        is_in_the_asked=bool(draft.asks),
        made=len(made),
        antecedent=other if match.racer else None,
        **_NOTHING_PENDING,
    )


_NOTHING_PENDING: dict[str, Any] = dict.fromkeys(("is_fresh", "is_parted", "is_negated", "needs_a_verb"), False)
_NOTHING_PENDING |= {"link": "", "asks": "", "voice": "", "early_object": None}


def _cause(draft: Draft, other: str, lexicon: Lexicon) -> Draft | None:
    """In "does A trigger B", A is a deed or a power. A bare name stands for its power only if B waits for powers."""
    (subject, *more), program = draft.subjects, lexicon.program
    if more or subject.deed:
        return None if more else draft
    hearers = program.listeners.get(program.policies.happening, {})
    is_plain = subject.is_its_power or (not is_nameless(other) and program.card_named(other) in hearers)
    return draft.aside(Clause(said.USES_ITS_POWER, subject.name)) if is_plain else None


def _break(draft: Draft, match: Match) -> Draft | None:
    is_a_stop = match.sense.kind == "stop"
    if draft.is_midway or (draft.link and not draft.is_fresh) or (draft.asks and not draft.is_fresh):
        return None
    if is_a_stop or (draft.is_fresh and draft.is_closed and draft.made):
        if (closed := _closed(draft)) is None:
            return None
        draft = closed
    is_a_pause = match.sense.wording == ","
    return replace(
        draft, is_parted=True, antecedent=None, is_in_the_asked=draft.is_in_the_asked and not (is_a_stop or is_a_pause)
    )


def _link(draft: Draft, match: Match) -> Draft | None:
    if (closed := _closed(draft)) is None:
        return None
    return replace(closed, link=match.sense.kind, is_parted=True, is_in_the_asked=False, antecedent=None)


def _asks(draft: Draft, match: Match) -> Draft | None:
    kind, draft = match.sense.kind, _resumed(draft)
    if draft.link or draft.is_negated or draft.early_object or draft.ask or draft.asks == "can":
        return None
    if kind == "does":
        closed = None if draft.asks else _closed(draft)
        return closed and replace(closed, asks="does", is_parted=True, subjects=(), antecedent=None)
    subjects = draft.subjects if draft.is_fresh else ()
    return replace(draft, asks="can", voice="", subjects=subjects, is_parted=not draft.is_fresh, antecedent=None)


def _who(draft: Draft, match: Match) -> Draft | None:
    if not draft.antecedent or draft.waiting or draft.is_midway or draft.subjects[1:]:
        return None
    waiting = (draft.subjects, draft.asks) if draft.is_fresh else None
    subjects = (Someone(draft.antecedent),)
    return replace(
        draft,
        waiting=waiting,
        asks="",
        subjects=subjects,
        is_fresh=True,
        link="who",
        needs_a_verb=True,
        antecedent=None,
    )


def _whom(draft: Draft, match: Match) -> Draft | None:
    """ "A racer that it passes." """
    if not draft.antecedent or draft.is_fresh or draft.is_midway:
        return None
    return replace(draft, early_object=draft.antecedent, link="who", subjects=(), is_parted=True, antecedent=None)


def _voice(draft: Draft, match: Match) -> Draft | None:
    kind, draft = match.sense.kind, _resumed(draft)
    if draft.last and not draft.last.is_a_state:
        return None
    if kind == "have":
        link = "after" if draft.link == "who" else draft.link
        return replace(draft, needs_a_verb=True, link=link) if draft.subjects and not draft.last else None
    return replace(
        draft, voice="get" if "get" in (kind, draft.voice) else "be", is_parted=not draft.is_fresh, antecedent=None
    )


def _early_object(draft: Draft, match: Match) -> Draft | None:
    if not draft.subjects or draft.early_object or draft.last:
        return None
    return replace(draft, early_object=ME if match.sense.kind == "object_me" else PRONOUN)


def _by(draft: Draft, match: Match) -> Draft | None:
    if not (draft.last and draft.last.subject is None and match.racer) or match.racer.deed:
        return None
    draft, racer = draft.meeting(match.racer)
    return draft.amended(subject=racer.name)


def _company(draft: Draft, match: Match) -> Draft | None:
    """After a place, "with B" puts B there too."""
    if not match.racer or match.racer != Someone(match.racer.name) or is_nameless(match.racer.name):
        return None
    if (closed := _closed(draft)) is None:
        return None
    last = draft.last
    if last and last.subject == ME and not last.is_a_state and not draft.me:
        draft = closed = replace(closed, beside_me=match.racer.name)
    like = last if last and last.verb == said.SPACE and not last.is_asked else Clause(said.PRESENT)
    clauses = (*closed.clauses, replace(like, subject=match.racer.name))
    is_inferred = draft.is_inferred or like is last
    return replace(
        closed, clauses=clauses, is_closed=True, is_inferred=is_inferred, made=1, is_parted=False, antecedent=None
    )


def _with(draft: Draft, match: Match) -> Draft | None:
    """ "With B on 4." """
    if (closed := _closed(draft)) is None:
        return None
    return replace(closed, is_parted=True, needs_a_verb=True, subjects=(), is_in_the_asked=False, antecedent=None)


def _number(draft: Draft, match: Match) -> Draft | None:
    kind, value = match.sense.kind, int(match.slots[0][1]) if match.slots else 2
    previous = draft.clauses[-1] if draft.made and not (draft.is_fresh or draft.is_midway or draft.link) else None
    if match.sense.wording == "{n}" and previous and previous.verb in (said.ROLLS, said.REROLLS) and previous.amounts:
        return draft.amended(amounts=(*previous.amounts, value))
    if match.sense.wording == "{n}" and draft.is_fresh and not (draft.is_midway or draft.asks or draft.is_parted):
        # "A 2, B 4."
        placed = [Clause(said.SPACE, each.name, place=value) for each in draft.subjects if not is_nameless(each.name)]
        made = replace(draft, clauses=(*draft.clauses, *placed), made=len(placed), is_inferred=True, **_NOTHING_PENDING)
        return made if len(placed) == len(draft.subjects) else None
    if not (last := draft.last) or last.is_a_state:
        return None
    if kind in ("times", "twice"):
        return draft.amended(times=value) if last.times is None and value > 1 else None
    if kind in ("to", "from"):
        role = "target" if kind == "to" else "origin"
        return draft.amended(**{role: value}) if getattr(last, role) is None else None
    return None if last.amounts else draft.amended(amounts=(value,), comparison=kind)


def _whose_turn(draft: Draft, match: Match) -> Draft | None:
    racer, last = match.racer, draft.clauses[-1] if draft.made else None
    if racer and not racer.deed:
        draft, racer = draft.meeting(racer)
    name = racer.name if racer else last and (last.subject or last.object)
    if not name or draft.is_midway or (match.is_of_me and name != ME):
        return None
    return replace(draft, link="").aside(Clause(said.PLAYS, name, is_negated=match.sense.kind == "other_turn"))


def _setting(draft: Draft, match: Match) -> Draft | None:
    name = {"nth_race": "race"}.get(match.sense.kind, match.sense.kind)
    if draft.is_negated or getattr(draft, name) not in (None, 1):
        return None
    return replace(draft, antecedent=None, **{name: match.slots[0][1]})  # type: ignore[arg-type]


def _not(draft: Draft, match: Match) -> Draft | None:
    if not draft.subjects or draft.is_negated or draft.asks or draft.last or draft.is_in_the_asked:
        return None
    return replace(draft, is_negated=True, antecedent=None)


_STEPS: dict[str, Callable[[Draft, Match], Draft | None]] = {
    "racer": _racer,
    "who": _who,
    "whom": _whom,
    "by": _by,
    "company": _company,
    "with": _with,
    "not": _not,
    **dict.fromkeys(("filler", "article"), lambda draft, match: draft),
    **dict.fromkeys(("break", "stop"), _break),
    **dict.fromkeys(("if", "after", "before", "as"), _link),
    **dict.fromkeys(("does", "can"), _asks),
    **dict.fromkeys(("be", "get", "have"), _voice),
    **dict.fromkeys(("object_me", "object_it"), _early_object),
    **dict.fromkeys(("exactly", "more", "less", "times", "twice", "to", "from"), _number),
    **dict.fromkeys(("own_turn", "other_turn", "whose_turn"), _whose_turn),
    **dict.fromkeys(("track", "turns", "race", "nth_race"), _setting),
}
