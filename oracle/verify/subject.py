"""What a check is about: which cards are new, and what they are checked against."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import Web, is_a_borrower, of_reaction
from oracle.language.locations import rules_files
from oracle.language.program import Program, Track
from oracle.language.walking import nodes_with_definitions
from oracle.symbolic import terms as t
from oracle.symbolic.exact import Exact
from oracle.symbolic.scene import Scene
from oracle.symbolic.state import State
from oracle.symbolic.summary import any_fields

# Two cards.
Pair = tuple[int, int]


@dataclass(eq=False)
class Subject:
    program: Program
    # The new cards and rules. With none, the game itself is checked.
    new: tuple[ir.Rule, ...]
    new_tracks: tuple[Track, ...]
    pool: tuple[int, ...]
    tracks: tuple[Track, ...]
    deep: bool = False
    # How long a solver may work, as a multiple of its usual limit.
    effort: float = 1
    # Whether to count how often each finding comes up.
    counts_races: bool = True
    # Where the program came from, if its other editions and readings can be loaded.
    ruleset: Ruleset | None = None

    @classmethod
    def of(cls, program: Program, paths: Sequence[Path], cards: str | None, tracks: Sequence[str]) -> Subject:
        files = {file.resolve() for path in paths for file in rules_files(path)}

        def is_new(rule: ir.Rule) -> bool:
            return Path(rule.place.path).resolve() in files

        new = tuple(filter(is_new, (*program.cards, *program.rules)))
        new_tracks = tuple(track for track in program.tracks if is_new(track.rule))
        if paths and not new and not new_tracks:
            raise BadInput(f"{paths[0]}: there is no card, rule or track here to check")
        acting = {reaction.clause.rule for reaction in program.reactions} | {each.rule for each in program.promises}
        if paths and not new_tracks and not any(rule.card != ir.NO_CARD or rule in acting for rule in new):
            raise BadInput(
                f"{paths[0]}: these rules have no clause or promise to check; to check the game under them, use --with"
            )
        pool = set(range(len(program.cards)))
        if cards is not None:
            pool = {program.card_named(name.strip()) for name in cards.split(",") if name.strip()}
        pool = _with_lenders(program, pool | {rule.card for rule in new}) - {ir.NO_CARD}
        chosen = [program.track_named(name.strip()) for names in tracks for name in names.split(",")]
        kept = tuple(track for track in program.tracks if track in chosen or not chosen)
        return cls(program, new, new_tracks, tuple(sorted(pool)), kept)

    @cached_property
    def unnarrowed(self) -> Subject:
        """With every card and every track."""
        pool, tracks = tuple(range(len(self.program.cards))), self.program.tracks
        return self if (pool, tracks) == (self.pool, self.tracks) else replace(self, pool=pool, tracks=tracks)

    def under(self, program: Program) -> Subject:
        """The plain check of the same cards, by another edition or reading. Only its messages are wanted."""
        paths = [Path(rule.place.path) for rule in (*self.new, *(track.rule for track in self.new_tracks))]
        names = {self.program.card_name(card) for card in self.pool}
        pool = tuple(card.card for card in program.cards if card.name in names)
        plain = Subject.of(program, paths, None, [track.name for track in self.tracks])
        return replace(plain, pool=pool, effort=self.effort, counts_races=False)

    @cached_property
    def web(self) -> Web:
        """Every reaction that is in play on some track."""
        idle = set.intersection(*(self.idle_on(track) for track in self.tracks))
        in_play = (reaction for reaction in self.program.reactions if reaction not in idle)
        return Web(self.program, (each for each in in_play if each.clause.rule.card in (ir.NO_CARD, *self.pool)))

    @property
    def cards(self) -> tuple[ir.Rule, ...]:
        """The cards under examination: the new ones, or with nothing new, all that are in play."""
        in_play = tuple(self.program.cards[card] for card in self.pool)
        return tuple(card for card in in_play if card in self.new) if self.new or self.new_tracks else in_play

    @property
    def house_rules(self) -> tuple[ir.Rule, ...]:
        """The new rules that are nobody's power, and so act in every race."""
        return tuple(rule for rule in self.new if rule.card == ir.NO_CARD and self.reactions_of(rule))

    @property
    def examined(self) -> tuple[ir.Rule, ...]:
        return *self.cards, *self.house_rules

    def is_all_new(self, track: Track) -> bool:
        """Whether nothing on this track can be taken for printed and known."""
        return track in self.new_tracks or not (self.new or self.new_tracks)

    def reactions_of(self, rule: ir.Rule) -> list[ir.Reaction]:
        return [reaction for reaction in self.program.reactions if reaction.clause.rule is rule]

    def starting_cards(self, reaction: ir.Reaction) -> list[int]:
        """No card, then each card whose text raises this reaction's event."""
        channel = (reaction.event, reaction.mode)
        cards = (each.clause.rule.card for each in self.web.reactions if channel in self.web.footprint(each).raises)
        return [card for card in dict.fromkeys((ir.NO_CARD, *cards)) if card != reaction.clause.rule.card]

    def idle_on(self, track: Track) -> set[ir.Reaction]:
        return self._idle[self.program.tracks.index(track)]

    @cached_property
    def _idle(self) -> list[set[ir.Reaction]]:
        """For each track, the game's own rules that it gives no space to act on."""
        board = [reaction for reaction in self.program.reactions if reaction.clause.rule.card == ir.NO_CARD]
        return [{each for each in board if _is_idle(each, self.program, track)} for track in self.program.tracks]

    def web_of(self, cards: Sequence[int], track: Track) -> Web:
        held = (each for each in self.web.reactions if each.clause.rule.card in (ir.NO_CARD, *cards))
        return Web(self.program, (reaction for reaction in held if reaction not in self.idle_on(track)))

    def scope(self, racers: str = "", against: str = "", tracks: Sequence[Track] = ()) -> str:
        program = self.program
        racers = racers or f"{program.seats_text} racers"
        where = tracks_text(program, [track.name for track in tracks or self.tracks])
        only = ", ".join(map(program.card_name, self.pool)) or "none"
        narrowed = f"only these cards: {only}" if len(self.pool) < len(program.cards) else ""
        edition = program.edition and f"edition {program.edition}"
        readings = [f"{name}={value}" for name, value in program.readings.items() if program.has_a_table]
        return ", ".join(filter(None, (racers, against, where, edition, *readings, narrowed)))


def tracks_text(program: Program, names: Sequence[str]) -> str:
    if len(names) == len(program.tracks) > 1:
        return "both tracks" if len(names) == 2 else "all tracks"
    return f"track {', '.join(names)}"


def _with_lenders(program: Program, pool: set[int]) -> set[int]:
    """A card whose power one of them may take by name is in play too."""
    named = set()
    for reaction in program.reactions:
        if (rule := reaction.clause.rule).card in (ir.NO_CARD, *pool) and is_a_borrower(program, rule):
            footprint = of_reaction(reaction, program)
            parts = nodes_with_definitions((reaction.body, *(action.body for action in footprint.calls)))
            named |= {part.value for part in parts if isinstance(part, ir.Constant) and part.type == ir.CARD}
            named |= {each.initial for each in footprint.reads if each.range.type == ir.CARD}
    return pool if named <= pool else _with_lenders(program, pool | named)


def _is_idle(reaction: ir.Reaction, program: Program, track: Track) -> bool:
    scene = Scene.any_seating(Web(program, ()), (track,), (), program.seats[-1])
    state = State.of(scene, lambda variable, cell: scene.unknown(variable.range.type, variable.range))
    applies, _ = Exact(state, depth=0).test(reaction, ir.NOBODY, any_fields(scene, reaction.event))
    return t.bounds(applies) == (0, 0)
