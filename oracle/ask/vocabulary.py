"""The wordings that a question may use in one language: those of `rules/questions/`, and the game's own."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from oracle.ask import clauses as said
from oracle.ask.clauses import Verb
from oracle.engine.tables import POSITION, is_personal
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.language.resources import RULES
from oracle.language.text import read_text
from oracle.language.walking import nodes

TABLES = ("happenings", "terms", "steps", "mutual", "nouns", "forms")

_STATES = {
    "upright": said.UPRIGHT,
    "tripped": said.TRIPPED,
    "finished": said.FINISHED,
    "eliminated": said.ELIMINATED,
    "plays": said.PLAYS,
    "holds": said.HOLDS,
    "present": said.PRESENT,
}
# These have a part in a sentence, and are no verb. The rest of the keys make up racers, numbers and other wordings.
_PARTS = (
    "what", "where", "next", "points", "how", "does", "can", "as", "track", "nth_race", "own_turn", "other_turn",
    "whose_turn", "break", "if", "after", "before", "who", "whom", "be", "get", "have", "by", "not", "to", "from",
    "more", "less", "times", "twice", "exactly", "object_me", "object_it", "filler", "article",
)  # fmt: skip
_ON_A_SPACE = "(racer) is on (number)"
_SLOT = re.compile(r"\((\w+)\)")


@dataclass(frozen=True)
class Sense:
    """One thing that a wording can mean. `kind` is a key of words.toml, or `state` or `deed` for a verb."""

    kind: str
    wording: str
    verb: Verb | None = None
    # A card's verb, as said of that card alone.
    owner: str = ""
    # It is said of two racers at once.
    is_mutual: bool = False


@lru_cache(maxsize=8)
def languages(folder: str) -> dict[str, dict[str, Any]]:
    merged: dict[str, dict[str, Any]] = {}
    for path in (RULES / "questions" / "words.toml", Path(folder) / "questions.toml"):
        for lang, table in (_read(path) if path.is_file() else {}).items():
            own = merged.setdefault(lang, {name: {} for name in TABLES})
            for key, value in table.items():
                for name, wordings in value.items() if key in TABLES else [(key, value)]:
                    if not isinstance(wordings, list) or not all(isinstance(each, str) for each in wordings):
                        raise BadInput(f"{path}: `{name}` should be a list of texts")
                    if key == "happenings" and path.parent.name != "questions":
                        # Any verb of a game's own may be followed by a racer.
                        wordings = [*wordings, *(f"{each} {{b}}" for each in wordings if "{" not in each)]
                    (own[key] if key in TABLES else own).setdefault(name, []).extend(wordings)
    return merged


def _read(path: Path) -> dict[str, Any]:
    try:
        found = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: {error}") from None
    for table in found.values():
        if not isinstance(table, dict) or not all(isinstance(table.get(name, {}), dict) for name in TABLES):
            raise BadInput(f"{path}: words go under a language, such as `[en]` or `[en.happenings]`")
    return found


def all_code(program: Program) -> Iterator[object]:
    return nodes((*(each.body for each in program.actions.values()), *(each.body for each in program.reactions)))


def step_wording(parts: Sequence[str | ir.Expression]) -> tuple[str, list[ir.Expression]] | None:
    """What a line of the trace says of the racer that it begins with, up to its first pause; and the values in that."""
    first, *rest = [part for part in parts if part != ""] or [""]
    if isinstance(first, str) or first.type != ir.RACER:
        return None
    wording, values = "", [first]
    for part in rest:
        if isinstance(part, str):
            wording += (pieces := re.split(r"[,.:;!]", part))[0]
            if pieces[1:]:
                break
        elif (slot := {ir.RACER: "{b}", ir.NUMBER: "{n}"}.get(part.type)) and slot not in wording:
            wording, values = wording + slot, [*values, part]
        else:
            return None
    return (wording.strip(), values) if re.match(r" \w", wording) else None


def _declared(name: str) -> str | None:
    """A declared wording with its slots as a question has them. None if it has slots that a question cannot fill."""
    slots = [{"racer": "{b}", "racers": "{b}", "number": "{n}"}.get(each) for each in _SLOT.findall(name)]
    if None in slots or len(set(slots)) < len(slots):
        return None
    return _SLOT.sub(lambda slot: "{n}" if slot[1] == "number" else "{b}", name)


class Vocabulary:
    def __init__(self, program: Program, lang: str) -> None:
        self.program, self.lang, self.table = program, lang, languages(program.folder).get(lang, {})

    def words(self, key: str) -> list[str]:
        return list(self.table.get(key, ()))

    @cached_property
    def senses(self) -> list[Sense]:
        """Of two that take the same words, the earlier is tried first."""
        return [
            *self._card_verbs(own=True),
            *self._facts(),
            *self._parts(),
            *self._verbs(),
            *self._card_verbs(own=False),
        ]

    @property
    def _having(self) -> list[str]:
        return [*self.words("has"), *self.words("with")]

    def _parts(self) -> Iterator[Sense]:
        words = self.words
        yield from (Sense("with", each) for each in words("with"))
        yield from (Sense("company", f"{each} {{b}}") for each in words("with"))
        yield from (Sense(kind, each) for kind in _PARTS for each in words(kind))
        yield from (Sense("turns", f"{each} {{n}} {unit}") for each in words("for") for unit in words("turns"))
        yield from (Sense("race", f"{each} {{n}}") for each in words("race"))

    def _facts(self) -> Iterator[Sense]:
        words = self.words
        yield from (Sense("state", f"{each} {{p}}", said.SPACE) for each in words("on"))
        yield from (Sense("state", each, verb) for key, verb in _STATES.items() for each in words(key))
        yield from (
            Sense("state", f"{each} {{n}} {unit}", said.BRONZE) for each in self._having for unit in words("bronze")
        )
        yield from (Sense("deed", f"{each} {{n}}", said.ROLLS) for each in words("rolls"))
        yield from (Sense("deed", each + slot, said.REROLLS) for each in words("rerolls") for slot in ("", " {n}"))
        yield from (Sense("deed", each, verb) for verb in (said.ACCEPTS, said.DECLINES) for each in words(verb.name))
        yield from (
            Sense("deed", f"{each} {slot}", said.CHOOSES) for each in words("chooses") for slot in ("{b}", "{to}")
        )

    def _verbs(self) -> Iterator[Sense]:
        for kind, table, part in (
            ("term", "terms", "state"),
            ("happening", "happenings", "deed"),
            ("step", "steps", "deed"),
        ):
            for name, wordings in self.table.get(table, {}).items():
                yield from (Sense(part, each, Verb(kind, name)) for each in [*[name] * (kind == "step"), *wordings])  # type: ignore[arg-type]
        for name, wordings in self.table.get("mutual", {}).items():
            part, verb = ("state", Verb("term", name)) if name.startswith("(") else ("deed", Verb("happening", name))
            yield from (Sense(part, each, verb, is_mutual=True) for each in wordings)
        yield from (Sense("state", each, said.BRONZE) for each in self.words("purse"))
        yield from (Sense("deed", each, said.ANY_POWER) for each in self.words("affects"))
        yield from (Sense("deed", each, said.LOOPS) for each in self.words("loops"))
        yield from (Sense("triggers", each, said.USES_ITS_POWER) for each in self.words("triggers"))

    def _card_verbs(self, *, own: bool) -> Iterator[Sense]:
        cards: dict[str, list[str]] = {}
        for card in self.program.cards:
            for verb in card.verbs.get(self.lang, ()):
                cards.setdefault(verb, []).append(card.name)
        for verb, names in cards.items():
            first, *particles = verb.split()
            wordings = [verb, f"{verb} {{b}}", *[f"{first} {{b}} {each}" for each in particles if len(particles) == 1]]
            for owner, name in zip(names, names, strict=True) if own else [("", "\n".join(names))]:
                yield from (Sense("deed", each, Verb("power", name), owner) for each in wordings)

    @cached_property
    def declared(self) -> list[Sense]:
        """All that the game declares, in its own words. They take longer to gather, and few questions need them."""
        program, found = self.program, [*self._memories()]
        events: dict[str, None] = {}
        for node in all_code(program):
            if isinstance(node, ir.Raise) and not node.event.range:
                events[node.event.name] = None
            elif isinstance(node, ir.Tell) and (step := step_wording(dict(node.wordings).get(self.lang, ()))):
                found.append(Sense("deed", step[0], Verb("step", step[0])))
        # To be on a space is a fact of its own.
        terms = [name for name, term in program.terms.items() if term.body.type == ir.TRUTH and name != _ON_A_SPACE]
        for kind, part, names in (("term", "state", terms), ("event", "deed", list(events))) * (self.lang == "en"):
            for name in (each for each in names if each.startswith("(racer) ") and not each.startswith("(racer) can ")):
                if wording := _declared(name.removeprefix("(racer) ")):
                    found.append(Sense(part, wording, Verb(kind, name)))  # type: ignore[arg-type]
        for name in program.actions if self.lang == "en" else ():
            if re.match(r"\w+ \(racers?\)", name) and (wording := _declared(name)):
                found.append(Sense("deed", wording, Verb("action", name)))
        # A verb that has a rule of its own means that, and not one of the lines that tell of it.
        known = {each.wording for each in self.senses if each.verb and each.verb.kind == "happening"}
        return [each for each in dict.fromkeys(found) if each.wording not in known or not self._is_a_race]

    @cached_property
    def _is_a_race(self) -> bool:
        return "(racer) is in lead" in self.program.terms

    def _memories(self) -> Iterator[Sense]:
        for variable in self.program.variables:
            is_shown = variable.on_table or variable.card != ir.NO_CARD or (variable.compared and not variable.per_turn)
            if not (is_shown and is_personal(variable)) or variable.indices[1:] or variable.name in POSITION:
                continue
            name, verb = self.program.word(variable.name, self.lang), Verb("variable", variable.name)
            if variable.range.type == ir.TRUTH:
                yield from (Sense("state", f"{each} {name}".strip(), verb) for each in ("", *self._having))
            elif slot := {ir.NUMBER: "{n}", ir.RACER: "{b}"}.get(variable.range.type):
                yield from (
                    Sense("state", each.format(name=name, value=slot), verb) for each in self.words("remembers")
                )

    @cached_property
    def markings(self) -> dict[str, str]:
        """By what they are called: their own names, and those of the rules that give them an effect."""
        program = self.program
        found = {program.word(name, self.lang): name for track in program.tracks for name in track.markings}
        for reaction in (each for each in program.reactions if each.clause.rule.card == ir.NO_CARD):
            rule, read = (
                reaction.clause.rule,
                {each.name for each in nodes(reaction.guard) if isinstance(each, ir.Marking)},
            )
            if len(read) == 1:
                called = (rule.names.get(self.lang, rule.name), *rule.synonyms.get(self.lang, ()))
                found = dict.fromkeys(called, read.pop()) | found
        return found
