"""What the what-if page calls the thing that a die or a choice is for."""

from __future__ import annotations

from pathlib import Path

from oracle.language import ir
from oracle.language.footprints import of_reaction, of_routine
from oracle.language.program import Program
from oracle.language.text import name_key
from oracle.language.walking import nodes
from oracle.language.words import name_of
from oracle.wording.patterns import catalogue_for, pattern_of

MY = " ".join(name_of("my")) + " "


def subject(program: Program, rule: ir.Rule | None, name: str, lang: str) -> str:
    """A `word` line says it. A card's own name for it is shown only where it tells two of its questions apart."""
    plain = name.removeprefix(MY)
    words = program.words.get(name_key(plain), {})
    if lang in words:
        return words[lang]
    if not (rule and rule.card != ir.NO_CARD and _has_a_rival(program, rule, name)):
        return ""
    # A name that has a translation was chosen for players.
    if not words:
        for entry in catalogue_for(program, Path(rule.place.path).parent, lang).tables["names"]:
            if entry.pattern.parts == pattern_of(name).parts:
                return entry.wording
    return plain * (lang == "en")


def _has_a_rival(program: Program, rule: ir.Rule, name: str) -> bool:
    """Whether the card has another die, or another choice, that goes by another name."""
    own = [each for each in program.reactions if each.clause.rule is rule]
    code = [*(each.body for each in own), *(call.body for each in own for call in of_reaction(each, program).calls)]
    asked = {
        (type(each), each.name)
        for each in nodes(tuple(code))
        if isinstance(each, ir.Choose | ir.Draw) and each.rule is rule
    }
    return any((kind, name) in asked and other not in ("", name) for kind, other in asked)


def orders_team_mates(program: Program, rule: ir.Rule | None, name: str) -> bool:
    opening = program.series.actions["open turn"]
    code = tuple(action.body for action in (opening, *of_routine(opening).calls))
    return any(isinstance(each, ir.Choose) and (each.rule, each.name) == (rule, name) for each in nodes(code))
