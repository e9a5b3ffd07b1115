"""Puts a game's files together into one checked program."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path

from lark import Token

from oracle.language import ir
from oracle.language.declarations import Declarations, is_default, is_overriding
from oracle.language.demand import Demand
from oracle.language.errors import BadInput, Mistake, unknown
from oracle.language.files import Files
from oracle.language.kernel import add_kernel_terms
from oracle.language.lasting import Hold, State, overlay
from oracle.language.policies import PolicyLines
from oracle.language.program import Program, Track
from oracle.language.promises import promise
from oracle.language.reactions import reactions
from oracle.language.series import add_series_terms, players_at, series_of
from oracle.language.syntax import Node, Source, optional, subtrees, tokens, unquote
from oracle.language.tags import add_tag_terms
from oracle.language.text import name_key
from oracle.language.ties import add_pick_term
from oracle.language.variants import Variants, labelled, refuse_shared_names, subject_of, title
from oracle.language.vocabulary import Scope, Vocabulary
from oracle.language.words import Pattern, texts, words_of

MAX_SEATS = 16

# The track of a game that declares none.
_PLAIN = {"en": "No space is special.", "fr": "Aucune case n'est spéciale.", "de": "Kein Feld ist besonders."}
# Kinds come first because the other declarations name them as types.
_PASSES = (
    ("kind",),
    (
        "marking",
        "variable",
        "memory",
        "definition",
        "action",
        "event",
        "value",
        "trigger",
        "lasting",
        "rewording",
        "hindsight",
    ),
    ("policy",),
)


def assemble(
    files: Files, main: Path, edition: str | None, readings: Mapping[str, str], demanded: frozenset[str] = frozenset()
) -> Program:
    """`demanded` names the rules on demand that an earlier reading of these files found to be in use."""
    game, seats = _game(files.sources[main.resolve()])
    variants = Variants.settle(files, game, edition, readings)
    in_force = variants.in_force(files.items("rule", "card"))
    cards, rules = (_once(rule for rule, node, _ in in_force if node.data == kind) for kind in ("card", "rule"))
    refuse_shared_names("card", cards, files.mistakes)
    vocabulary = Vocabulary(seats[-1], len(cards), players_at(seats, in_force))
    add_kernel_terms(vocabulary)
    add_pick_term(vocabulary)
    for index, card in enumerate(cards):
        card.card = index
        vocabulary.expressions.add(Pattern.of("card", card.name), partial(ir.Constant, ir.CARD, index))
    add_tag_terms(cards, vocabulary)

    scoped = [(node, Scope(vocabulary, source, rule)) for rule, node, source in in_force]
    for rule, node, source in in_force:
        if node.data == "card" or rule.is_twist:
            rule.written.append(("\n".join(source.lines), frozenset(each.meta.line for each in subtrees(node))))
    variables_written = (each for node, _ in files.items("rule") for each in subtrees(node, "variable"))
    kept = {subject_of(each) for each in variables_written if subtrees(each, "kept")}
    declarations, policy_lines = Declarations(kept=kept), PolicyLines()
    add_series_terms(vocabulary, seats, max(len(files.items("track")), 1))

    @cache
    def lent() -> list[tuple[Node, Scope]]:
        return [(node, Scope(vocabulary, source, rule)) for rule, node, source in variants.in_force(files.on_demand())]

    overrides = [each for each in _members(lent() if demanded else []) if each[1].rule.name in demanded]
    declare = partial(_declare, declarations, policy_lines)
    vocabulary.undeclared.append(lambda: declare([each for each in _members(lent()) if not is_overriding(each[0])]))
    declare([*_members(scoped), *(each for each in overrides if is_overriding(each[0]))])
    _note_assignments(scoped)
    for build in declarations.pending:
        with files.mistakes.noting():
            build()
    holds: list[Hold] = []
    built = [reaction for node, scope in scoped for reaction in _reactions(node, scope, holds)]
    track_names, promises = [title(node) for node, _ in files.items("track")], []
    for node, scope in scoped:
        for each in subtrees(node, "promise"):
            with scope.noting():
                promises.append(promise(each, scope, track_names))
    spaces = _spaces(declarations, files)
    tracks = [_track(node, source, declarations.markings, spaces) for node, source in files.items("track")]
    refuse_shared_names("track", [track.rule for track in tracks], files.mistakes)
    policies = policy_lines.build(str(main))
    watchers = [reaction for each in promises for reaction in each.reactions]
    demand = Demand(vocabulary.owners)
    if files.lent and not files.mistakes:
        claims = (term for each in promises for term in (*each.always, *each.lowers))
        held = (term for hold in holds for term in hold.terms)
        fresh = demand.of(*built, *watchers, *declarations.public(), *claims, *held)
        while fresh:
            more = [each for node, scope in lent() if scope.rule in fresh for each in _reactions(node, scope, holds)]
            built, fresh = built + more, demand.of(*more)
        overriding = {scope.rule.name for node, scope in lent() if _overrides(node, scope, demand)}
        if not overriding <= demanded and not files.mistakes:
            return assemble(files, main, edition, readings, demanded | overriding)
        joined = [each for each in lent() if each[1].rule in demand.rules]
        rules += (scope.rule for _, scope in joined)
        scoped = joined + scoped
    for reaction in (*built, *watchers):
        with files.mistakes.noting():
            _refuse_wrong_mode(reaction, vocabulary)
    files.mistakes.refuse()

    if holds:
        actions = [each() for shelf in declarations.actions.values() for each in shelf if each.is_built]
        overlay(holds, policies, actions, [*built, *watchers])
    if times := policy_lines.cap():
        _cap_powers(built, times, vocabulary)
    counters = dict.fromkeys(counter for reaction in built for counter in reaction.clause.counters)
    in_use = (each() for each in declarations.variables if each.is_built and demand.keeps(each()))
    declared = sorted(in_use, key=lambda each: each.of_series)
    variables = (*declared, *counters)
    offset = 0
    for variable in variables:
        variable.offset, offset = offset, offset + variable.size
    place = files.sources[main.resolve()].place(game)
    tracks = tracks or [Track(ir.Rule("plain", place, texts=dict(_PLAIN), basis=("convention",)))]
    return Program(
        name=title(game),
        folder=str(main.parent),
        seats=seats,
        edition=variants.edition,
        editions=variants.editions,
        readings=variants.readings,
        reading_options=variants.options,
        tracks=tuple(tracks),
        rules=tuple(rule for rule in rules if not rule.of_series),
        series=series_of(vocabulary, declarations, variables),
        cards=tuple(cards),
        variables=variables,
        reactions=tuple(built),
        policies=policies,
        promises=tuple(promises),
        edges=tuple(vocabulary.edges),
        terms={term().name: term() for term in declarations.terms.get(ir.NO_CARD, ())},
        actions={action().name: action() for action in declarations.actions.get(ir.NO_CARD, ())},
        names=labelled(game, files.sources[main.resolve()]).names,
        words=dict(_word(line) for node, _ in scoped for line in subtrees(node, "word")),
    )


def _members(scoped: list[tuple[Node, Scope]]) -> list[tuple[Node, Scope]]:
    return [(member, scope) for node, scope in scoped for member in subtrees(node)]


def _declare(declarations: Declarations, policy_lines: PolicyLines, members: list[tuple[Node, Scope]]) -> None:
    for kinds in _PASSES:
        due = [each for each in members if each[0].data in kinds]
        defaults = [each for each in reversed(due) if is_default(each[0])]
        for member, scope in (*(each for each in due if not is_default(each[0])), *defaults):
            with scope.noting():
                (policy_lines if member.data == "policy" else declarations).declare(member, scope)


def _note_assignments(scoped: list[tuple[Node, Scope]]) -> None:
    for node, scope in (each for each in scoped if subtrees(each[0], "memory")):
        lines = (each for each in node.iter_subtrees() if each.data in ("set", "add"))
        targets = (subtrees(line)[0 if line.data == "set" else -1] for line in lines)
        scope.vocabulary.assigned.update((scope.rule.card, texts(words_of(target))) for target in targets)


def _overrides(node: Node, scope: Scope, demand: Demand) -> bool:
    if not any(map(is_overriding, subtrees(node))):
        return False
    triggers = (scope.source.place(each) for each in subtrees(node, "trigger"))
    return scope.rule in demand.rules or not scope.vocabulary.heeded.isdisjoint(triggers)


def _once(rules: Iterable[ir.Rule]) -> list[ir.Rule]:
    return list({id(rule): rule for rule in rules}.values())


def _word(line: Node) -> tuple[str, dict[str, str]]:
    english, *others = tokens(line)
    pairs = zip(others[::2], others[1::2], strict=True)
    return name_key(unquote(english)), {lang.lower(): unquote(text) for lang, text in pairs}


def _cap_powers(built: list[ir.Reaction], times: int, vocabulary: Vocabulary) -> None:
    """A card is one power, however many clauses it has."""
    counters: dict[int, ir.Variable] = {}
    for clause in (reaction.clause for reaction in built if reaction.clause.rule.card != ir.NO_CARD):
        if clause.is_lasting:
            continue
        racers, card = (vocabulary.all_of(ir.RACER),), clause.rule.card
        counter = ir.Variable("times this turn", ir.Range(ir.NUMBER, 0, times), racers, 0, per_turn=True, card=card)
        clause.cap = counters.setdefault(card, counter)


def _number(token: Token, source: Source) -> int:
    if len(token) > 4:
        raise source.mistake(token, "numbers go up to 9999")
    return int(token)


def _game(source: Source) -> tuple[Node, range]:
    games = subtrees(source.tree, "game")
    if len(games) != 1 or not subtrees(games[0], "seats"):
        raise BadInput(f"{source.path}: it needs one `game` block, with a line such as `seats 2 to 6`")
    line = subtrees(games[0], "seats")[0]
    fewest, most = (_number(token, source) for token in tokens(line))
    if not 1 <= fewest <= most <= MAX_SEATS:
        raise source.mistake(line, f"a game seats from 1 to {MAX_SEATS} racers, the lower number first")
    return games[0], range(fewest, most + 1)


def _reactions(node: Node, scope: Scope, holds: list[Hold]) -> list[ir.Reaction]:
    built: list[ir.Reaction] = []

    def add(member: Node, within: Scope, condition: ir.Expression = ir.YES) -> None:
        limited = len({reaction.clause for reaction in built if reaction.clause.uses})
        built.extend(reactions(member, within, limited + 1, holds=condition))

    for member in subtrees(node, "reaction", "state"):
        with scope.noting():
            if member.data == "reaction":
                add(member, scope)
                continue
            state = State(member, scope)
            for line in subtrees(member)[1:]:
                with scope.noting():
                    if line.data == "reaction":
                        add(line, state.scope, state.holds)
                    else:
                        built.extend(state.effect(line, holds))
    return built


def _refuse_wrong_mode(reaction: ir.Reaction, vocabulary: Vocabulary) -> None:
    if (reaction.event, reaction.mode) in vocabulary.raised:
        return
    if reaction.mode == "instead" and (reaction.event, "when") in vocabulary.raised:
        raise Mistake(reaction.clause.place, "the game tells of this only once it is over; use `when`")
    if reaction.mode == "when" and (reaction.event, "instead") in vocabulary.raised:
        raise Mistake(reaction.clause.place, "this can be replaced, but not waited for; use `instead of`")


def _spaces(declarations: Declarations, files: Files) -> ir.Range | None:
    for variable in (each for each in declarations.variables if each in declarations.pending):
        with files.mistakes.noting():
            if (variable().name, variable().card) == ("space", ir.NO_CARD):
                return variable().range
    return None


def _track(node: Node, source: Source, markings: set[str], spaces: ir.Range | None) -> Track:
    track = Track(labelled(node, source))
    for mark in subtrees(node, "mark"):
        with source.mistakes.noting():
            _mark(track, mark, source, markings, spaces)
    return track


def _mark(track: Track, mark: Node, source: Source, markings: set[str], spaces: ir.Range | None) -> None:
    name = " ".join(texts(words_of(subtrees(mark)[0])))
    if name not in markings:
        raise source.mistake(subtrees(mark)[0], unknown("marking", name, markings))
    value = 1
    if signed := optional(mark, 1):
        value = _number(tokens(signed)[-1], source) * (-1 if tokens(signed)[0] == "-" else 1)
    for token in tokens(mark):
        if spaces and _number(token, source) > spaces.high:
            raise source.mistake(token, f"the track ends before this; use a space from 0 to {spaces.high - 1}")
        if track.markings.setdefault(name, {}).setdefault(_number(token, source), value) != value:
            raise source.mistake(token, f"this space already has another `{name}`; keep one of the two")
