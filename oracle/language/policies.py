"""Reads the `policy` lines, through which a game tells the kernel how to run it."""

from __future__ import annotations

from functools import partial

from oracle.language import ir
from oracle.language.declarations import definition, is_default
from oracle.language.errors import BadInput, unknown
from oracle.language.expressions import THEM, Reader, expression, phrase_words
from oracle.language.leniency import leniently
from oracle.language.program import Policies
from oracle.language.ranges import MAX_CANDIDATES, interval
from oracle.language.syntax import Node, subtrees
from oracle.language.vocabulary import Lazy, Scope
from oracle.language.words import Slot, Words, texts

_NAMES = ("first", "board first", "latched", "skip repeats", "powers", "awake", "happening", "start", "resume", "turn")
_OPTIONAL = ("die", "cap", "player", "standing", "lull", "side roll")
_MOST_USES = 99
_ABOUT_A_RACER = (Slot(THEM, ir.RACER),)


class PolicyLines:
    def __init__(self) -> None:
        self._lines: dict[str, tuple[list[Node], Scope]] = {}

    def declare(self, node: Node, scope: Scope) -> None:
        name_node, *values = (part for part in subtrees(node) if part.data != "by_default")
        name = " ".join(texts(phrase_words(name_node, scope)))
        if name not in (*_NAMES, *_OPTIONAL):
            raise scope.source.mistake(name_node, unknown("policy", name, (*_NAMES, *_OPTIONAL)))
        if scope.rule.card != ir.NO_CARD:
            raise scope.source.mistake(name_node, "a policy belongs to a rule of the game, not to a card")
        if name in self._lines and is_default(node):
            return
        if name in self._lines:
            raise scope.source.mistake(
                name_node, f'the rule "{self._lines[name][1].rule.name}" already sets this policy'
            )
        if len(values) > 1 and name not in ("powers", "side roll"):
            raise scope.source.mistake(values[1], "this policy takes one value")
        self._lines[name] = values, scope
        if name == "die":
            scope.vocabulary.die = Lazy(scope.source.place(node), self._die)
        elif name == "first":
            build = partial(definition, name, values[0], scope, (), ir.RACER)
            scope.vocabulary.first = Lazy(scope.source.place(node), build)
        elif name == "player":
            scope.vocabulary.player = Lazy(scope.source.place(node), self._player)
        elif name == "awake":
            build = partial(definition, name, values[0], scope, _ABOUT_A_RACER, ir.TRUTH)
            scope.vocabulary.awake = Lazy(scope.source.place(node), scope.vocabulary.afresh()(build))
        elif name == "lull" or (name == "happening" and "lull" not in self._lines):
            scope.vocabulary.lull = Lazy(scope.source.place(node), partial(self._event, name, 0, is_value=False))
        elif name == "side roll":
            scope.vocabulary.side_roll = Lazy(scope.source.place(node), self._side_roll)

    def build(self, game: str) -> Policies:
        if missing := [name for name in _NAMES if name not in self._lines]:
            raise BadInput(f"{game}: no rule sets `policy {missing[0]}`")
        vocabulary = self._lines["first"][1].vocabulary
        first, player = vocabulary.first, vocabulary.player() if vocabulary.player else None
        assert first is not None
        return Policies(
            first=first(),
            board_first=self._switch("board first"),
            latched=self._switch("latched"),
            skip_repeats=self._switch("skip repeats"),
            order_rule=self._lines["first"][1].rule,
            loop_rule=self._lines["skip repeats"][1].rule,
            powers=self._about_a_racer("powers", ir.CARD),
            awake=self._about_a_racer("awake", ir.TRUTH)[0],
            happening=self._happening(),
            happening_rule=self._lines["happening"][1].rule,
            start=self._action("start"),
            resume=self._action("resume"),
            turn=self._action("turn"),
            player=player,
            standing=self._standing(player.body.type if player else ir.RACER),
            cap_rule=self._lines["cap"][1].rule if "cap" in self._lines else None,
        )

    def cap(self) -> int | None:
        """How often one power may begin in a turn."""
        if "cap" not in self._lines:
            return None
        (node,), scope = self._lines["cap"]
        times = expression(node, scope.fresh(), ir.NUMBER)
        if not isinstance(times, ir.Constant) or not 1 <= times.value <= _MOST_USES:
            raise scope.source.mistake(node, f"a cap is a fixed number from 1 to {_MOST_USES}")
        return times.value

    def _player(self) -> ir.Definition:
        (node,), scope = self._lines["player"]
        player = definition("player", node, scope, (), None)
        if not player.body.type.options:
            raise scope.source.mistake(node, "the player to move is a value of a kind, such as `kind player: Ana, Bo`")
        return player

    def _standing(self, decider: ir.Type) -> ir.Definition | None:
        if "standing" not in self._lines:
            return None
        (node,), scope = self._lines["standing"]
        return definition("standing", node, scope, (Slot(THEM, decider),), ir.NUMBER)

    def _phrase(self, name: str) -> tuple[Words, Scope]:
        (node,), scope = self._lines[name]
        return phrase_words(node, scope), scope.fresh()

    def _die(self) -> ir.Range:
        words, scope = self._phrase("die")
        faces = interval(words, scope)
        if faces is None:
            raise scope.mistake(words, "a die is a range, such as `1 to 6`")
        if len(faces) > MAX_CANDIDATES:
            raise scope.mistake(words, f"a die has at most {MAX_CANDIDATES} faces; roll two smaller ones")
        return faces

    def _switch(self, name: str) -> bool:
        (node,), scope = self._lines[name]
        value = expression(node, scope.fresh(), ir.TRUTH)
        if not isinstance(value, ir.Constant):
            raise scope.source.mistake(node, "this policy is `yes` or `no`")
        return bool(value.value)

    def _about_a_racer(self, name: str, type: ir.Type) -> tuple[ir.Definition, ...]:
        nodes, scope = self._lines[name]
        return tuple(definition(name, node, scope, _ABOUT_A_RACER, type) for node in nodes)

    def _happening(self) -> ir.Event:
        words, scope = self._phrase("happening")
        event = Reader(scope).look_up(words, scope.vocabulary.events)[0]().event
        if [type for _, type in event.fields] != [ir.RACER]:
            raise scope.mistake(words, "this event must name one racer and nothing else")
        scope.vocabulary.raised.add((event, "when"))
        return event

    def _event(self, name: str, at: int, *, is_value: bool) -> ir.Event:
        nodes, scope = self._lines[name]
        book, inner = scope.vocabulary.values if is_value else scope.vocabulary.events, scope.fresh()
        with scope.vocabulary.afresh():
            found = leniently(inner, nodes[at], lambda: Reader(inner).look_up(phrase_words(nodes[at], inner), book))
        return found[0]().event

    def _side_roll(self) -> tuple[ir.Event, ir.Event]:
        nodes, scope = self._lines["side roll"]
        if len(nodes) == 2:
            value, event = self._event("side roll", 0, is_value=True), self._event("side roll", 1, is_value=False)
            if all((each.fields[0][1], each.fields[-1][1]) == (ir.RACER, ir.NUMBER) for each in (value, event)):
                scope.vocabulary.raised |= {(value, "modify"), (event, "when")}
                return value, event
        raise scope.source.mistake(nodes[0], "this policy takes a value and an event, each of a racer and a number")

    def _action(self, name: str) -> ir.Action:
        words, scope = self._phrase(name)
        action = Reader(scope).look_up(words, scope.vocabulary.actions)[0]()
        if action.parameters:
            raise scope.mistake(words, "this action must have no slots")
        return action
