"""Words the answer to "can this racer still win?"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from oracle.ask.winning import Prospect
from oracle.engine.assumptions import assumptions
from oracle.engine.cases import Json
from oracle.language import ir
from oracle.wording.answers import answer_text
from oracle.wording.changes import labels
from oracle.wording.phrases import phrase
from oracle.wording.steps import Narrator
from oracle.wording.witnesses import position_text

_PHRASES = {
    "en": {
        "yes": "Yes, {racer} can still win, if every die and every choice goes its way. For instance:",
        "no": "No, {racer} can no longer win. That is proved for all dice and choices. Turns left, at most: {turns}.",
        "won": "No, {racer} can no longer win: the race has been won.",
        "undecided": "Undecided: no race was found that {racer} wins, and no proof that there is none.",
        "any secrets": "The position leaves out what is secret ({names}), and that holds whatever it is.",
        "some secrets": "The position leaves out what is secret ({names}). This race needs: {state}.",
    },
    "fr": {
        "yes": "Oui, {racer} peut encore gagner, si tous les dés et tous les choix l'y aident. Par exemple :",
        "no": "Non, {racer} ne peut plus gagner. Prouvé pour tous les dés et choix. Tours restants, au plus : {turns}.",
        "won": "Non, {racer} ne peut plus gagner : la course a déjà un vainqueur.",
        "undecided": "Indécis : aucune course gagnée par {racer} n'a été trouvée, ni de preuve qu'il n'en existe pas.",
        "any secrets": "La position omet ce qui est secret ({names}), et cela vaut dans tous les cas.",
        "some secrets": "La position omet ce qui est secret ({names}). Cette course suppose : {state}.",
    },
}


def _assumed(found: Prospect, lang: str) -> list[str]:
    race = found.position.names.race
    rules = [rule for rule in assumptions(race.program, [race.track]) if rule.card in (ir.NO_CARD, *race.cards)]
    return labels(race.program, rules, lang)


def prospect_lines(found: Prospect, lang: str) -> Iterator[str]:
    say, names = _PHRASES.get(lang, _PHRASES["en"]), found.position.names
    racer = Narrator(found.position, lang).racers[names.seat(found.racer)]
    yield say["won" if found.answer == "no" and not found.turns else found.answer].format(
        racer=racer, turns=found.turns
    )
    if found.race:
        yield answer_text(found.race, lang)
    if found.secrets:
        secrets = ", ".join(names.race.program.word(name, lang) for name in found.secrets)
        needed = position_text(found.race, lang) if found.race else ""
        yield say["some secrets" if found.race else "any secrets"].format(names=secrets, state=needed)
    if not found.race and (assumed := _assumed(found, lang)):
        yield phrase(lang, "rests on", rules=", ".join(assumed))


def prospect_json(found: Prospect, lang: str) -> dict[str, Json]:
    extras = {
        "witness": found.race and replace(found.race.case, expect=found.race.summary()).to_json(),
        "most_turns": found.turns,
        "secrets": list(found.secrets),
        "assumed": _assumed(found, lang),
    }
    entry = {"id": found.position.case.id, "racer": found.racer, "can_win": found.answer}
    return entry | {key: value for key, value in extras.items() if value}
