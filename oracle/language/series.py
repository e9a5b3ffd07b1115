"""What the rules of the series need to know of any game, and cannot say in the language."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from oracle.language import ir
from oracle.language.declarations import Declarations
from oracle.language.ir import NUMBER, RACER, TRUTH, Op
from oracle.language.kernel import operation
from oracle.language.program import MOST_PLAYERS, Program, Series
from oracle.language.syntax import Node, Source, subtrees
from oracle.language.vocabulary import Builder, Vocabulary
from oracle.language.words import Pattern, texts, words_of

_number = partial(ir.Constant, NUMBER)


def players_at(seats: range, rules: Iterable[tuple[ir.Rule, Node, Source]]) -> ir.Type:
    """Players who are not racers may outnumber them."""
    names = (subtrees(line)[0] for _, node, _ in rules for line in subtrees(node, "policy"))
    most = MOST_PLAYERS if ("player",) in (texts(words_of(name)) for name in names) else seats[-1]
    return ir.Type("player at the table", tuple(f"Player {chair}" for chair in range(1, most + 1)))


def add_series_terms(vocabulary: Vocabulary, seats: range, tracks: int) -> None:
    most = len(vocabulary.players.options)

    def deciders() -> ir.Type | None:
        return vocabulary.player().body.type if vocabulary.player else None

    def finish() -> ir.Expression:
        space = vocabulary.expressions.declared(Pattern.of(RACER, "'s space"))
        read = space.meaning(ir.Local(RACER, 0)) if space else None
        return _number(read.variable.range.high if isinstance(read, ir.Read) else ir.LARGEST)

    def entered_for(chair: ir.Expression) -> ir.Expression:
        """By the game's `the entry of (player)`. Without one, the players own the seats in order."""
        kind = deciders()
        entry = vocabulary.expressions.declared(Pattern.of("entry of", kind)) if kind else None
        return entry.meaning(_counted_from_one(kind, chair)) if kind and entry else _counted_from_one(RACER, chair)

    def decider_for(racer: ir.Expression) -> ir.Expression:
        return ir.Apply(vocabulary.player().body.type, vocabulary.player(), ()) if vocabulary.player else racer

    def two_rolls() -> ir.Expression:
        assert vocabulary.die is not None
        return _number(vocabulary.die().low + vocabulary.die().high)

    terms: dict[Pattern, Builder] = {
        Pattern.of("two average rolls"): two_rolls,
        Pattern.of("the fewest seats"): partial(_number, seats[0]),
        Pattern.of("the most seats"): partial(_number, seats[-1]),
        Pattern.of("the most players"): partial(_number, most),
        Pattern.of("the number of cards"): partial(_number, vocabulary.card_count),
        Pattern.of("the number of tracks"): partial(_number, tracks),
        Pattern.of("the end of the track"): finish,
        Pattern.of("the players are apart from the racers"): lambda: ir.Constant(TRUTH, deciders() is not None),
        Pattern.of("the players named"): lambda: _number(min(len((deciders() or RACER).options), most)),
        Pattern.of("the racer entered for", NUMBER): entered_for,
        Pattern.of("the decider for", RACER): decider_for,
        Pattern.of("player", NUMBER): partial(_counted_from_one, vocabulary.players),
        Pattern.of(NUMBER, "round a table of", NUMBER): partial(_remainder, most),
    }
    for pattern, meaning in terms.items():
        vocabulary.expressions.add(pattern, meaning, card=ir.SERIES)


def _counted_from_one(type: ir.Type, number: ir.Expression) -> ir.Expression:
    return ir.Operation(type, Op.SUBTRACT, (number, _number(1)))


def _remainder(most: int, number: ir.Expression, size: ir.Expression) -> ir.Expression:
    """Only a fixed number can divide, so each size of table gets its own division."""

    def left_by(divisor: int) -> ir.Expression:
        whole = operation(NUMBER, Op.MULTIPLY, operation(NUMBER, Op.DIVIDE, number, _number(divisor)), _number(divisor))
        return operation(NUMBER, Op.SUBTRACT, number, whole)

    if isinstance(size, ir.Constant):
        return left_by(size.value)
    result: ir.Expression = _number(0)
    for divisor in range(2, most + 1):
        result = operation(NUMBER, Op.IF, operation(TRUTH, Op.EQUAL, size, _number(divisor)), left_by(divisor), result)
    return result


def series_of(vocabulary: Vocabulary, declarations: Declarations, variables: Sequence[ir.Variable]) -> Series:
    return Series(
        vocabulary.players,
        {variable.name: variable for variable in variables if variable.of_series},
        {term().name: term() for term in declarations.terms[ir.SERIES]},
        {action().name: action() for action in declarations.actions[ir.SERIES]},
    )


def allies(program: Program) -> ir.Definition:
    """Of one who decides: the deciders who share its secrets, a bit each."""
    if program.policies.player is None:
        return program.series.terms["(racer)'s side"]
    decider = ir.Local(program.policies.decider_type, 0)
    return ir.Definition("allies", (decider.type,), ir.Operation(ir.RACERS, Op.ONLY, (decider,)), 1)


def standing(program: Program) -> ir.Definition:
    """Of one who decides: how well it goes for its side, by `policy standing` or else by the side's lead."""
    own, terms, decider = program.policies.standing, program.series.terms, ir.Local(program.policies.decider_type, 0)
    side = ir.Apply(ir.RACERS, allies(program), (decider,))
    if program.policies.player:
        if own:
            return own
        side = ir.Apply(ir.RACERS, terms["racers of (number)"], (ir.Operation(NUMBER, Op.ADD, (decider, _number(1))),))
    lead = ir.Apply(NUMBER, terms["lead of (racers)"], (side,))
    total = own and ir.Fold(NUMBER, "total", 1, side, ir.Apply(NUMBER, own, (ir.Local(RACER, 1),)))
    return ir.Definition("standing", (decider.type,), total or lead, 2)
