"""The words of an answer that no rule supplies, in each language. Everything else is told by the rules."""

from __future__ import annotations

import re

_PHRASES = {
    "en": {
        "accepted": "{decider} takes the option.",
        "declined": "{decider} declines.",
        "chose": "{decider} chooses {choice}.",
        "hid": "{decider} chooses in secret.",
        "acted": "{power} takes effect.",
        "happened": "{power} has happened.",
        "skipped": "{power} would repeat step {step}, so the loop stops here.",
        "capped": "{power} has fired as often as one turn allows, and stays silent.",
        "changes": "Now: {changes}.",
        "track": "track {track}",
        "rests on": "This rests on what is assumed: {rules}.",
        "so": ", so ",
        "back to": "{who} is set off again, with everything as it was. Back to step {step}.",
        "power": "{owner}'s power",
        "and": "and",
        "nobody": "nobody",
        "no card": "no card",
        "yes": "yes",
        "no": "no",
        "after": "(after {step}) ",
        "edition": "edition {edition}",
        "outcome": "Outcome: {racers}.",
        "on": "on {space}",
        "eliminated": "eliminated",
        "finished": "finished",
        "tripped": "tripped",
        "bronze": "{total} bronze",
        "first": "first",
        "second": "second",
        "next": "{racer} plays next.",
        "over": "The race is over.",
        "failed": "FAILED {file}:",
        "difference": "{key}: expected {expected}, got {actual}",
        "unasked": "{file}: {case}: never asked for: {answers}.",
        "tally": "{passed} passed, {failed} failed",
    },
    "fr": {
        "accepted": "{decider} saisit l'occasion.",
        "declined": "{decider} y renonce.",
        "chose": "{decider} choisit {choice}.",
        "hid": "{decider} choisit en secret.",
        "acted": "{power} prend effet.",
        "happened": "{power} s'est produit.",
        "skipped": "{power} répéterait l'étape {step} : la boucle s'arrête là.",
        "capped": "{power} s'est déclenché autant de fois qu'un tour le permet, et reste muet.",
        "changes": "Désormais : {changes}.",
        "track": "piste {track}",
        "rests on": "Cela repose sur ce qui est supposé : {rules}.",
        "so": ", donc ",
        "back to": "{who} se déclenche de nouveau, sans que rien ait changé. Retour à l'étape {step}.",
        "power": "Le pouvoir de {owner}",
        "and": "et",
        "nobody": "personne",
        "no card": "aucune carte",
        "yes": "oui",
        "no": "non",
        "after": "(après {step}) ",
        "edition": "édition {edition}",
        "outcome": "Résultat : {racers}.",
        "on": "en {space}",
        "eliminated": "hors course",
        "finished": "à l'arrivée",
        "tripped": "à terre",
        "bronze": "{total} de bronze",
        "first": "première place",
        "second": "deuxième place",
        "next": "{racer} joue ensuite.",
        "over": "La course est finie.",
        "failed": "ÉCHEC {file} :",
        "difference": "{key} : attendu {expected}, obtenu {actual}",
        "tally": "Réussis : {passed}, échoués : {failed}",
    },
    "de": {
        "accepted": "{decider} nutzt die Möglichkeit.",
        "declined": "{decider} verzichtet.",
        "chose": "{decider} wählt {choice}.",
        "hid": "{decider} wählt verdeckt.",
        "acted": "{power} wirkt.",
        "happened": "{power} hat gewirkt.",
        "skipped": "{power} würde Schritt {step} wiederholen, also endet die Schleife hier.",
        "capped": "{power} hat so oft gewirkt, wie ein Zug es erlaubt, und bleibt stumm.",
        "changes": "Jetzt: {changes}.",
        "track": "Strecke {track}",
        "rests on": "Das beruht auf Annahmen: {rules}.",
        "so": ", also ",
        "back to": "{who} wird erneut ausgelöst, und nichts hat sich geändert. Zurück zu Schritt {step}.",
        "power": "Die Fähigkeit von {owner}",
        "and": "und",
        "nobody": "niemand",
        "no card": "keine Karte",
        "yes": "ja",
        "no": "nein",
        "after": "(nach {step}) ",
        "edition": "Ausgabe {edition}",
        "outcome": "Ergebnis: {racers}.",
        "on": "auf {space}",
        "eliminated": "ausgeschieden",
        "finished": "im Ziel",
        "tripped": "gestürzt",
        "bronze": "{total} Bronze",
        "first": "erster Platz",
        "second": "zweiter Platz",
        "next": "Als Nächstes ist {racer} am Zug.",
        "over": "Das Rennen ist vorbei.",
        "failed": "FEHLGESCHLAGEN {file}:",
        "difference": "{key}: erwartet {expected}, erhalten {actual}",
        "unasked": "{file} : {case} : jamais demandé : {answers}.",
        "tally": "Bestanden: {passed}, fehlgeschlagen: {failed}",
    },
}
_DE_BEFORE_A_VOWEL = re.compile(r"\bde (?=[AEIOUÂÉÈÊÎÔŒ])")


def phrase(lang: str, name: str, /, **values: object) -> str:
    """A language that has no phrases of its own gets the English ones."""
    return _PHRASES.get(lang, _PHRASES["en"])[name].format(**values)


def polished(lang: str, sentence: str) -> str:
    """Mends what filling a name into a sentence breaks: French elides `de` before a vowel."""
    return _DE_BEFORE_A_VOWEL.sub("d'", sentence) if lang == "fr" else sentence


def phrases_of(lang: str) -> dict[str, str]:
    """All of them, for a page that words its own answers."""
    return dict(_PHRASES.get(lang, _PHRASES["en"]))
