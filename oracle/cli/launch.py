"""Where the `oracle` program starts.

Setting up the option parser takes as long as answering a question. So a question with no options, which is
what players type in the middle of a game, is answered without it. So is one case, and either with `--json`.
"""

import gc
import sys
from pathlib import Path

_INTERRUPTED = 130


def launch() -> None:
    sys.unraisablehook = _raise_again
    try:
        _launch()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        # ctypes turns Ctrl-C into an error of its own, if it comes while an argument is being passed.
        if type(error).__name__ == "ArgumentError" and "KeyboardInterrupt" in str(error):
            sys.exit(_INTERRUPTED)
        raise


def _raise_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that comes in a destructor, and a solver's takes long."""
    if lost.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(lost)
        return
    import _thread
    import threading

    threading.Timer(0.01, _thread.interrupt_main).start()


def _launch() -> None:
    # Modules and rules last as long as the process, so collecting while they load finds nothing.
    gc.set_threshold(200_000)
    from oracle.cli.terminal import use_utf8

    use_utf8()
    command, *arguments = sys.argv[1:] or [""]
    words = [each for each in arguments if each != "--json"]
    case = words.pop() if len(words) == 2 and arguments[:2] == ["--case", words[1]] else None
    if command != "ask" or not words or any(word.startswith("-") for word in ([case] if case else words)):
        from oracle.cli.main import main

        return main()
    _answer(" ".join(words), case, as_json="--json" in arguments)


def _answer(question: str, case: str | None, as_json: bool) -> None:
    from oracle.ask.asking import Wishes, reply_to_cases, reply_to_words
    from oracle.cli.refusals import UNDECIDED, refusals
    from oracle.cli.terminal import show, show_json
    from oracle.engine.cases import read_cases
    from oracle.engine.rulesets import Ruleset

    with refusals():
        if case:
            reply = reply_to_cases(Ruleset(), read_cases(Path(case)), Wishes())
        else:
            reply = reply_to_words(Ruleset(), question, Wishes())
        if as_json:
            show_json(reply.json)
        else:
            show(reply.text)
    gc.freeze()
    sys.exit(UNDECIDED if reply.is_undecided else 0)
