"""Where the `oracle` program starts.

Setting up the option parser takes as long as answering a question. So a question with no options, which is
what players type in the middle of a game, is answered without it, and so is one with `--json` alone.
"""

import gc
import os
import sys

_INTERRUPTED = 130


def launch() -> None:
    # Modules and rules last as long as the process, so collecting while they load finds nothing.
    gc.set_threshold(200_000)
    command, *arguments = sys.argv[1:] or [""]
    words = [each for each in arguments if each != "--json"]
    if command != "ask" or not words or any(word.startswith("-") for word in words):
        from oracle.cli.main import main

        return main()
    try:
        _answer(" ".join(words), as_json=words != arguments)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _answer(question: str, as_json: bool) -> None:
    from oracle.cli.refusals import UNDECIDED, refusals
    from oracle.cli.terminal import show, show_json
    from oracle.engine.rulesets import Ruleset
    from oracle.explain.asking import Wishes, reply_to_words

    with refusals():
        reply = reply_to_words(Ruleset(), question, Wishes())
    if as_json:
        show_json(reply.json)
    else:
        show(reply.text)
    sys.stdout.flush()
    gc.freeze()
    sys.exit(UNDECIDED if reply.is_undecided else 0)
