"""Where the `oracle` program starts."""

import gc
import os
import sys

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
    finally:
        # Or Python would go through all the rules once more as it ends.
        gc.freeze()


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
    # Other packages' plugins are for their own tests, and take as long to load as Hypothesis does.
    os.environ["HYPOTHESIS_NO_PLUGINS"] = "1"
    from oracle.cli.terminal import use_utf8

    use_utf8()
    if sys.argv[1:2] == ["ask"]:
        from oracle.cli.answering import answer_if_plain

        answer_if_plain(sys.argv[2:])
    from oracle.cli.main import main

    main()
