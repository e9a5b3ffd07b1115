"""The races that a claim speaks of. Whatever narrows a proof is a part of its scope, and prints itself there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations

from oracle.language import ir
from oracle.language.footprints import Web
from oracle.language.messages import Message, joined, listing, say
from oracle.language.program import Program, Track
from oracle.symbolic import terms as t
from oracle.symbolic.exact import Exact
from oracle.symbolic.scene import Scene
from oracle.symbolic.state import State
from oracle.symbolic.summary import any_fields

LineUp = tuple[int, ...]


class Restriction:
    """It leaves some real races out."""

    def keeps_size(self, racers: int) -> bool:
        return True

    def keeps(self, cards: LineUp, track: str) -> bool:
        return True

    def text(self, program: Program) -> str:
        return ""


@dataclass(frozen=True)
class MostRacers(Restriction):
    """It shows in the scope's number of racers."""

    most: int

    def keeps_size(self, racers: int) -> bool:
        return racers <= self.most


@dataclass(frozen=True)
class MostPowers(Restriction):
    most: int

    def keeps(self, cards: LineUp, track: str) -> bool:
        return len(cards) <= self.most

    def text(self, program: Program) -> str:
        return say("up to {count} of them with a power that could take part", count=self.most)


@dataclass(frozen=True)
class NotAmong(Restriction):
    """Sets of cards, each with a track on which it loops by itself."""

    sets: frozenset[tuple[frozenset[int], str]]

    def keeps(self, cards: LineUp, track: str) -> bool:
        return not any(known <= {*cards} for known, where in self.sets if where == track)

    def text(self, program: Program) -> str:
        tracks: dict[str, list[str]] = {}
        for cards, track in sorted(self.sets, key=lambda each: (len(each[0]), sorted(each[0]), each[1])):
            names = map(program.card_name, sorted(cards))
            together = reduce(lambda a, b: say("{first} + {second}", first=a, second=b), names) if cards else None
            tracks.setdefault(together or say("the board"), []).append(track)
        named = (
            say("{cards} on {tracks}", cards=cards, tracks=listing(on)) if len(on) < len(program.tracks) else cards
            for cards, on in tracks.items()
        )
        return say("but not with those that loop anyway ({cards})", cards=joined(named))


@dataclass(frozen=True)
class Scope:
    """The tracks and the cards are what the user asked about. Without restrictions, it is all of their races."""

    program: Program
    tracks: tuple[Track, ...]
    pool: tuple[int, ...]
    restrictions: tuple[Restriction, ...] = ()

    def narrowed(self, *restrictions: Restriction) -> Scope:
        return replace(self, restrictions=(*self.restrictions, *restrictions))

    @property
    def sizes(self) -> list[int]:
        return [size for size in self.program.seats if all(each.keeps_size(size) for each in self.restrictions)]

    def line_ups(self, cards: Sequence[int], track: Track) -> Iterator[LineUp]:
        """The sets of these cards that can race together, the smallest first."""
        for size in range(min(len(cards), self.sizes[-1]) + 1):
            if not all(each.keeps((ir.NO_CARD,) * size, "") for each in self.restrictions):
                return
            for line_up in combinations(cards, size):
                if all(each.keeps(line_up, track.name) for each in self.restrictions):
                    yield line_up

    @cached_property
    def web(self) -> Web:
        """Every reaction that is in play on some track."""
        return self._web(self.pool, set.intersection(*map(self.idle_on, self.tracks)))

    def web_of(self, cards: Sequence[int], track: Track) -> Web:
        return self._web(cards, self.idle_on(track))

    def _web(self, cards: Sequence[int], idle: set[ir.Reaction]) -> Web:
        held = (each for each in self.program.reactions if each.clause.rule.card in (ir.NO_CARD, *cards))
        return Web(self.program, (reaction for reaction in held if reaction not in idle))

    def idle_on(self, track: Track) -> set[ir.Reaction]:
        """The game's own rules that it gives no space to act on."""
        return self._idle[track.name]

    @cached_property
    def _idle(self) -> dict[str, set[ir.Reaction]]:
        board = [reaction for reaction in self.program.reactions if reaction.clause.rule.card == ir.NO_CARD]
        return {track.name: {each for each in board if _is_idle(each, self.program, track)} for track in self.tracks}

    @property
    def text(self) -> str:
        limits = [text for each in self.restrictions if (text := each.text(self.program))]
        cards = limits or [say("with any cards")] * self.has_every_card
        return joined((racers_text(self.sizes), *cards, self.setting))

    @property
    def has_every_card(self) -> bool:
        return len(self.pool) == len(self.program.cards)

    @property
    def setting(self) -> str:
        program = self.program
        names = joined(map(program.card_name, self.pool)) or say("none")
        readings = (Message(name + "={value}", {"value": value}) for name, value in program.readings.items())
        return joined((
            tracks_text(program, [track.name for track in self.tracks]),
            program.edition and say("edition {name}", name=program.edition),
            *(readings if program.has_a_table else ()),
            "" if self.has_every_card else say("only these cards: {cards}", cards=names),
        ))  # fmt: skip


def racers_text(sizes: Sequence[int]) -> str:
    if sizes[1:]:
        return say("{fewest} to {most} racers", fewest=sizes[0], most=sizes[-1])
    return say("{count} racers", count=sizes[0])


def tracks_text(program: Program, names: Sequence[str]) -> str:
    if len(names) == len(program.tracks) > 1:
        return say("both tracks") if len(names) == 2 else say("all tracks")
    return say("track {names}", names=joined(names))


def _is_idle(reaction: ir.Reaction, program: Program, track: Track) -> bool:
    scene = Scene.any_seating(Web(program, ()), (track,), (), program.seats[-1])
    state = State.of(scene, lambda variable, cell: scene.unknown(variable.range.type, variable.range))
    applies, _ = Exact(state, depth=0).test(reaction, ir.NOBODY, any_fields(scene, reaction.event))
    return t.bounds(applies) == (0, 0)
