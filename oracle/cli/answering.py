"""What `oracle ask` does, once its options are known. With no option parser, a plain question starts sooner."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from oracle.ask.asking import Wishes, as_cases, reply_to_cases, reply_to_words
from oracle.cli.refusals import UNDECIDED, refusals
from oracle.cli.terminal import show, show_json
from oracle.engine.cases import Case
from oracle.engine.rulesets import Ruleset
from oracle.language.resources import DEFAULT_GAME
from oracle.wording.replies import say


def answer(
    ruleset: Ruleset, asked: str | Sequence[Case], wishes: Wishes, as_json: bool, save: Path | None = None
) -> int:
    """Gives the exit code."""
    question = asked if isinstance(asked, str) else ""
    reply = reply_to_words(ruleset, asked, wishes) if isinstance(asked, str) else reply_to_cases(ruleset, asked, wishes)
    added = []
    if save:
        from oracle.engine.saved_cases import save_cases

        added = save_cases(save, as_cases(reply.outcomes, question), ruleset.switched)
    if as_json:
        show_json(reply.json)
    else:
        show(reply.text)
    if save and reply.outcomes:
        show(say(reply.lang, "saved" if added else "already saved", file=save, ids=", ".join(added)), error=True)
    return UNDECIDED if reply.is_undecided else 0


def answer_if_plain(arguments: Sequence[str]) -> None:
    """It returns only if there is more than words, `--json`, `--game`, `--edition` and `--lang`."""
    words, options, rest = [], dict[str, str](), iter(arguments)
    for argument in rest:
        if argument in ("--game", "--edition", "--lang", "--json"):
            options[argument] = "yes" if argument == "--json" else next(rest, "")
        else:
            words.append(argument)
    if not words or any(each[:1] in ("", "-") for each in (*words, *options.values())):
        return
    with refusals():
        ruleset, lang = Ruleset(options.get("--game", DEFAULT_GAME), options.get("--edition")), options.get("--lang")
        ruleset.require_language((lang or "en").lower())
        sys.exit(answer(ruleset, " ".join(words), Wishes(lang and lang.lower()), "--json" in options))
