"""Grades the answers to players-questions.json, whose right answers are model-labelled."""

import json
from functools import cache
from pathlib import Path

from oracle.ask.asking import Wishes, reply_to_words
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput

QUESTIONS = json.loads(Path(__file__).with_name("players-questions.json").read_text(encoding="utf-8"))


@cache
def rules(game="magical-athlete"):
    return Ruleset(game)


def graded(entry):
    """`worked out`, `right rule first`, `another rule first`, `refused` or `wrong`; and the reply's text."""
    ruleset = rules(entry["game"])
    try:
        reply = reply_to_words(ruleset, entry["question"], Wishes(lang="en"))
    except BadInput as refusal:
        return "refused", str(refusal)
    answer = reply.json if isinstance(reply.json, dict) else {"ways": reply.json}
    if answer.get("answer") in ("see", "undecided"):
        first = [each["name"] for each in answer.get("see", ())][:1]
        return "right rule first" if set(first) & set(entry["see"]) else "another rule first", reply.text
    ways = answer["ways"]
    checks = {
        "verdicts": lambda right: answer.get("answer") in right,
        "at": lambda right: all(right.items() <= way["at"].items() for way in ways),
        "tripped": lambda right: all(way["tripped"] == right for way in ways),
        "next": lambda right: all(way["next"] == right for way in ways),
        "number": lambda right: answer.get("least") == answer.get("most") == right,
        "pair": lambda right: all(set(right) <= way["at"].keys() for way in ways),
        "shows": lambda right: all(any(right in step["rule"] for step in way["trace"]) for way in ways),
    }
    results = [bool(ways or key == "verdicts") and check(entry[key]) for key, check in checks.items() if key in entry]
    # A question that has nothing to be checked by is one to look up.
    return "worked out" if results and all(results) else "wrong", reply.text
