"""Editions and readings: which of several rules with one name is in force."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lark import Tree

from oracle.language import ir
from oracle.language.errors import BadInput, Mistake, unknown
from oracle.language.files import Files
from oracle.language.locations import short_path
from oracle.language.mistakes import Mistakes
from oracle.language.program import BLANK
from oracle.language.resources import SERIES
from oracle.language.syntax import Node, Source, subtrees, tokens, unquote
from oracle.language.text import name_key

# It states no rule of any game, so there is nothing in it to assume.
_CONVENTION = ("convention",)
_LANGUAGE = re.compile(r"[a-z]{2,3}([-_]\w+)*")
_KEYWORDS = {"twice": "twice", "plus": "+", "minus": "-", "roll": "roll"}
LABELS = ("translation", "text", "note", "basis", "verbs", "synonyms", "flavour", "art", "tags")


def title(node: Node) -> str:
    """The name on the first line of a rule, card, track or game."""
    written = tokens(node)[-1].strip(": ") or tokens(node)[-1].strip()
    quoted = len(written) > 1 and written[0] == written[-1] == '"'
    return unquote(tokens(node)[-1].update(value=written)) if quoted else written


def labelled(node: Node, source: Source, base: ir.Rule | None = None) -> ir.Rule:
    """A variant keeps whatever labels it does not give anew."""
    rule = ir.Rule(title(node), source.place(tokens(node)[-1]))
    rule.of_series = base.of_series if base else source.path.parent == SERIES
    rule.is_twist = node.data == "rule" and tokens(node)[-1].type == "TITLE"
    rule.on_demand = source.on_demand
    if base:
        rule.number, rule.names, rule.texts, rule.basis = base.number, dict(base.names), dict(base.texts), base.basis
        rule.verbs, rule.flavours, rule.art = dict(base.verbs), dict(base.flavours), base.art
        rule.tags, rule.synonyms = base.tags, dict(base.synonyms)
    if lines := subtrees(node, "tags"):
        rule.tags = tuple(source.text(name) for line in lines for name in subtrees(line))
        if node.data != "card":
            source.note(lines[0], "only a card has tags")
    if len(tokens(node)) > 1:
        rule.number = str(tokens(node)[0])
    given: dict[tuple[str, str], Node] = {}
    for label in subtrees(node, "translation", "text", "note", "verbs", "synonyms", "flavour"):
        lang, text = tokens(label)[0].lower(), unquote(tokens(label)[1])
        if not _LANGUAGE.fullmatch(lang):
            source.note(tokens(label)[0], "a language goes by its code; write one such as `en`, `fr` or `pt-br`")
        if label.data == "note":
            rule.notes.setdefault(lang, []).append(text)
        elif given.setdefault((label.data, lang), label) is not label:
            source.note(label, f"there is one of these in `{lang}` already; keep one, or join the two")
        elif label.data in ("verbs", "synonyms"):
            getattr(rule, label.data)[lang] = tuple(filter(None, map(str.strip, text.split(","))))
        else:
            {"text": rule.texts, "translation": rule.names, "flavour": rule.flavours}[label.data][lang] = text
    for label in subtrees(node, "art"):
        rule.art = (
            source.place(tokens(label)[0]),
            unquote(tokens(label)[0].update(value=tokens(label)[0].replace("\\", "/"))),
        )
    for label in subtrees(node, "basis"):
        rule.basis = tuple(token.lower() for token in tokens(label))
    if source.is_assumed and rule.basis != _CONVENTION:
        rule.basis = (ir.ASSUMED,)
    parts = subtrees(node, "reaction", "state", "definition", "action")
    rule.formal = " ".join(word for part in parts for word in _formal_words(part, []))
    return rule


def _formal_words(node: Node, words: list[str]) -> list[str]:
    """Adds to `words` all but texts. Some keywords are no tokens."""
    words += [_KEYWORDS[node.data]] if node.data in _KEYWORDS else []
    for child in node.children:
        if isinstance(child, Tree):
            _formal_words(child, words)
        elif child is not None and child.type != "STRING":
            words.append(str(child))
    words += ["\n"] * (node.data == "phrase")
    return words


def _keys(node: Node) -> list[str]:
    return [token.lower() for token in tokens(node)]


@dataclass
class Variants:
    edition: str
    editions: tuple[str, ...]
    readings: dict[str, str]
    options: dict[str, list[str]]

    @classmethod
    def settle(cls, files: Files, game: Node, edition: str | None, switched: Mapping[str, str]) -> Variants:
        """A reading takes the user's value, else the edition's, else its first option."""
        editions = {_keys(node)[0]: (node, source) for node, source in files.items("edition")}
        defaults = [_keys(line)[0] for line in subtrees(game, "default_edition")]
        chosen = (edition or next(iter([*defaults, *editions]), "")).lower()
        if chosen and chosen not in editions:
            raise BadInput(unknown("edition", chosen, editions))
        options = {}
        for node, source in files.items("reading"):
            if not subtrees(node, "options"):
                raise source.mistake(tokens(node)[0], "a reading needs a line such as `options this, that`")
            options[_keys(node)[0]] = _keys(subtrees(node, "options")[0])
        variants = cls(chosen, tuple(editions), {name: values[0] for name, values in options.items()}, options)
        for name, (node, source) in editions.items():
            for line in subtrees(node, "setting"):
                reading, value = variants._setting(line, source)
                if name == chosen:
                    variants.readings[reading] = value
        for reading, value in switched.items():
            if problem := variants._problem(reading.lower(), value.lower()):
                raise BadInput(problem)
            variants.readings[reading.lower()] = value.lower()
        return variants

    def _problem(self, reading: str, value: str) -> str:
        if reading not in self.options:
            return unknown("reading", reading, self.options)
        return "" if value in self.options[reading] else unknown(f"`{reading}` reading", value, self.options[reading])

    def _setting(self, line: Node, source: Source) -> tuple[str, str]:
        reading, value = _keys(line)
        if problem := self._problem(reading, value):
            raise source.mistake(line, problem)
        return reading, value

    def _rank(self, node: Node, source: Source) -> int | None:
        """None if it does not apply. A reading outranks an edition, then comes the game's own, then the plain rule."""
        applies = True
        for line in subtrees(node, "for_edition"):
            for token in tokens(line):
                if token.lower() not in self.editions:
                    raise source.mistake(token, unknown("edition", token, self.editions))
            applies &= self.edition in _keys(line)
        for line in subtrees(node, "for_reading"):
            reading, value = self._setting(line, source)
            applies &= self.readings[reading] == value
        rank = 2 * bool(subtrees(node, "for_edition")) + 4 * len(subtrees(node, "for_reading"))
        return (rank or bool(subtrees(node, "for_game"))) if applies else None

    def in_force(self, items: list[tuple[Node, Source]]) -> list[tuple[ir.Rule, Node, Source]]:
        ranked: dict[tuple[str, str], dict[int, tuple[Node, Source]]] = {}
        faulty: list[tuple[ir.Rule, Node, Source]] = []
        for node, source in items:
            rivals = ranked.setdefault((node.data, name_key(title(node))), {})
            try:
                if (rank := self._rank(node, source)) is None:
                    continue
                if rank in rivals:
                    raise _twice(node.data, labelled(node, source), labelled(*rivals[rank]))
                rivals[rank] = node, source
            except Mistake as mistake:
                source.mistakes.note(mistake)
                # A card's wordings are its own, so it can be searched for more mistakes beside its namesake.
                if node.data == "card":
                    faulty.append((labelled(node, source), node, source))
        chosen = [part for rivals in ranked.values() if rivals for part in _chosen(rivals)]
        for at, (rule, _, _) in enumerate(faulty):
            rule.name, rule.names = f"{rule.name} (faulty {at})", {}
        return chosen + faulty


def _chosen(rivals: dict[int, tuple[Node, Source]]) -> list[tuple[ir.Rule, Node, Source]]:
    """By rank: 0 is the plain rule, and 1 the one `for this game`. That one amends, so its rule can have two parts."""
    node, source = rivals[max(rivals)]
    plain = base = labelled(*rivals[0]) if 0 in rivals else None
    imported, its_source = rivals.get(0, (node, source))
    if 1 in rivals:
        if plain is None:
            names = f"{rivals[1][0].data} of this name"
            raise rivals[1][1].mistake(subtrees(rivals[1][0], "for_game")[0], f"no {names} is imported, to be replaced")
        # A variant that was imported with the plain rule is what there is to amend.
        if list(rivals).index(max(rivals)) < list(rivals).index(1) and source.path.parent != rivals[1][1].path.parent:
            imported, its_source, plain = node, source, labelled(node, source, plain)
            node, source = rivals[1]
        base = labelled(*rivals[1], plain)
    if not (plain and base and 1 in rivals and node is rivals[1][0]):
        return [(labelled(node, source, base), node, source)]
    if subtrees(node) == subtrees(node, *LABELS, "for_game"):
        return [(replace(base, place=plain.place, formal=plain.formal), imported, its_source)]
    given = set(map(subject_of, subtrees(node)))
    kept = [member for member in subtrees(imported) if subject_of(member) not in given]
    return [(base, Tree(imported.data, [*tokens(imported), *kept], imported.meta), its_source), (base, node, source)]


def subject_of(member: Node) -> object:
    """What a declaration declares, whatever its slots are called. All the clauses of a rule count as one."""
    heads = subtrees(member, "pattern", "name")
    parts = (part for head in heads[:1] for part in head.children)
    words = (part.children[-1] if isinstance(part, Tree) and part.data == "slot" else part for part in parts)
    flat = (token for word in words for token in (word.scan_values(bool) if isinstance(word, Tree) else [word]))
    return member.data, *(name_key(str(token)) for token in flat), *map(str, tokens(member)[:1] * (not heads))


def _twice(what: str, rule: ir.Rule, earlier: ir.Rule) -> Mistake:
    where = f"{short_path(earlier.place.path)}:{earlier.place.line}"
    return Mistake(rule.place, f"the {what} at {where} has this name already; give one of them another name")


def refuse_shared_names(what: str, rules: list[ir.Rule], mistakes: Mistakes) -> None:
    """Names must stay apart in every language, or a case could not say which one it means."""
    seen: dict[str, ir.Rule] = {}
    for rule in rules:
        for key in map(name_key, (rule.name, *rule.names.values())):
            if what == "card" and key.rstrip("0123456789") == name_key(BLANK):
                advice = f"`{BLANK}` is kept for a racer with no power; give this card another name"
                mistakes.note(Mistake(rule.place, advice))
            elif seen.setdefault(key, rule) is not rule:
                mistakes.note(_twice(what, rule, seen[key]))
