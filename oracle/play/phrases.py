"""The words of `play`, in each language."""

from __future__ import annotations

from oracle.wording.phrases import polished

_PHRASES = {
    "en": {
        "saving": "The game is saved as it goes. To take it up later: oracle play --resume {file}",
        "left": "The game is saved. To take it up again: oracle play --resume {file}",
        "corrected": (
            "The rules have changed since this game was saved. Past turns that would now go otherwise: {count}."
            " The recorded spaces and scores stand."
        ),
        "lost": "The rules no longer have these, so the game goes on without: {names}.",
        "played anew": "The rules have changed since this game was saved, so it goes on anew from here.",
        "laid out": "Laid out for the draft: {cards}.",
        "race ahead": "== Race {number} of {races}: {track} ==",
        "marking": "{symbols}  {name}: {spaces}",
        "enters": "{player} enters {card}: {text}",
        "first": "{racer} wins race {number} for {player}.",
        "second": "{racer} is second for {player}.",
        "called off": "Race {number} was called off.",
        "scores": "Points: {scores}.",
        "wins": "{players} wins the game. Total: {score}.",
        "share": "{players} share the win. Total: {score} each.",
        "draft pick": "{player}, take a card.",
        "entry pick": "{player}, pick a racer for this race.",
        "next entry pick": "{player}, pick a racer to run with {entered}.",
        "racer pick": "{player}, which racer goes now?",
        "offer": "{player}, does {racer} take this option?",
        "choice": "{player}, choose for {racer}.",
        "own choice": "{player}, it is your choice.",
        "own offer": "{player}, do you take this option?",
        "named choice": "{player}, choose for {racer}: {what}.",
        "own named choice": "{player}, choose {what}.",
        "leads": "  Where each leads:",
        "leads so far": "  Where each leads ({mark} marks where luck or a secret takes over):",
        "or by choice": "; or, by a later choice, ",
        "otherwise": "elsewhere",
        "no move": "nobody moves",
        "secrets": "Secret of {holder}: {facts}.",
        "secret reason": "That depends on a secret.",
        "shared first": "{racer} wins race {number}.",
        "shared second": "{racer} is second.",
        "shared pause": "Next: {player}. Press Enter, or type slow, why NAME, undo or help.",
        "power": "{name}: {text}",
        "yes or no": "Type yes or no.",
        "a number": "Type {numbers}.",
        "a line": "Type a number or a name.",
        "or decline": "Type no to decline.",
        "pass": "Pass the device to {player}. Press Enter once nobody else can see it.",
        "pause": "Next: {player} ({racers}). Press Enter, or type slow, why NAME, undo or help.",
        "last pause": "Press Enter for the result, or type slow, why NAME, undo or help.",
        "or": "or",
        "next step": "Press Enter for the next step.",
        "undone": "Taken back.",
        "nothing to undo": "There is nothing to take back.",
        "no turn": "No turn has been played to its end yet.",
        "not understood": "`{typed}` is not an answer here. Type help for the commands.",
        "no such rule": "No card or rule is called `{name}`.",
        "help": (
            "  slow       the last turn again, a step at a time\n"
            "  why NAME   why that racer's power acted in the last turn, or did not\n"
            "  read NAME  the text of a card or a rule, such as `read {number}`\n"
            "  undo       take back a turn or a pick; again to go further back\n"
            "  quit       stop here; the game is saved"
        ),
    },
    "fr": {
        "saving": "La partie est enregistrée au fur et à mesure. Pour la reprendre : oracle play --resume {file}",
        "left": "La partie est enregistrée. Pour la reprendre : oracle play --resume {file}",
        "corrected": (
            "Les règles ont changé depuis l'enregistrement. Tours passés qui iraient autrement : {count}."
            " Les cases et les points enregistrés restent acquis."
        ),
        "lost": "La partie continue sans ceci, qui n'est plus dans les règles : {names}.",
        "played anew": "Les règles ont changé depuis l'enregistrement : la suite se rejoue à partir d'ici.",
        "laid out": "Cartes étalées pour le draft : {cards}.",
        "race ahead": "== Course {number} sur {races} : {track} ==",
        "marking": "{symbols}  {name} : {spaces}",
        "enters": "{player} aligne {card} : {text}",
        "first": "{racer} gagne la course {number} pour {player}.",
        "second": "{racer} prend la deuxième place pour {player}.",
        "called off": "La course {number} a été arrêtée.",
        "scores": "Points : {scores}.",
        "wins": "{players} gagne la partie. Total : {score}.",
        "share": "{players} se partagent la victoire. Total : {score} par personne.",
        "draft pick": "{player}, prenez une carte.",
        "entry pick": "{player}, choisissez un athlète pour cette course.",
        "next entry pick": "{player}, choisissez l'athlète qui courra avec {entered}.",
        "racer pick": "{player}, quel athlète joue maintenant ?",
        "offer": "{player}, {racer} saisit-il cette occasion ?",
        "choice": "{player}, choisissez pour {racer}.",
        "own choice": "{player}, à vous de choisir.",
        "own offer": "{player}, saisissez-vous cette occasion ?",
        "named choice": "{player}, choisissez pour {racer} : {what}.",
        "own named choice": "{player}, choisissez {what}.",
        "leads": "  Où mène chaque réponse :",
        "leads so far": "  Où mène chaque réponse ({mark} signale que la suite tient au hasard ou à un secret) :",
        "or by choice": " ; ou, selon un choix ultérieur, ",
        "otherwise": "ailleurs",
        "no move": "personne ne bouge",
        "secrets": "Secret de {holder} : {facts}.",
        "secret reason": "Cela dépend d'un secret.",
        "shared first": "{racer} gagne la course {number}.",
        "shared second": "{racer} prend la deuxième place.",
        "shared pause": "À {player}. Appuyez sur Entrée, ou tapez ralenti, pourquoi NOM, annuler ou aide.",
        "power": "{name} : {text}",
        "yes or no": "Tapez oui ou non.",
        "a number": "Tapez {numbers}.",
        "a line": "Tapez un numéro ou un nom.",
        "or decline": "Tapez non pour y renoncer.",
        "pass": "Passez l'appareil à {player}. Appuyez sur Entrée quand personne d'autre ne le voit.",
        "pause": "À {player} ({racers}). Appuyez sur Entrée, ou tapez ralenti, pourquoi NOM, annuler ou aide.",
        "last pause": "Appuyez sur Entrée pour le résultat, ou tapez ralenti, pourquoi NOM, annuler ou aide.",
        "or": "ou",
        "next step": "Appuyez sur Entrée pour l'étape suivante.",
        "undone": "C'est annulé.",
        "nothing to undo": "Il n'y a rien à annuler.",
        "no turn": "Aucun tour n'a encore été joué jusqu'au bout.",
        "not understood": "`{typed}` n'est pas une réponse possible. Tapez aide pour voir les commandes.",
        "no such rule": "Aucune carte ni aucune règle ne s'appelle `{name}`.",
        "help": (
            "  ralenti       revoir le dernier tour, étape par étape\n"
            "  pourquoi NOM  pourquoi le pouvoir de cet athlète a joué au dernier tour, ou non\n"
            "  lire NOM      le texte d'une carte ou d'une règle, par exemple `lire {number}`\n"
            "  annuler       revenir sur un tour ou un choix ; à répéter pour remonter plus loin\n"
            "  quitter       s'arrêter là ; la partie est enregistrée"
        ),
    },
}
# What a player can type, in any of the languages.
_TYPED = {
    "yes": "yes y oui o",
    "no": "no n non",
    "slow": "slow replay ralenti",
    "why": "why pourquoi",
    "read": "read lire",
    "undo": "undo annuler",
    "quit": "quit exit quitter",
    "help": "help aide ?",
}
WORDS = {word: meaning for meaning, words in _TYPED.items() for word in words.split()}


def say(lang: str, phrase: str, /, **values: object) -> str:
    """A language that has no phrases of its own gets the English ones."""
    return polished(lang, _PHRASES.get(lang, _PHRASES["en"])[phrase].format(**values))
