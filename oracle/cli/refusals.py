"""The one place where refusals become messages and exit codes."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from oracle.cli.hints import forgotten_with
from oracle.cli.terminal import OutputLost, show
from oracle.engine.interpreter import LimitReached
from oracle.language.errors import BadInput
from oracle.wording.mistakes import mistake_text

BAD_INPUT = 2
UNDECIDED = 3
# As a shell reports a program that a closed pipe has ended.
PIPE_CLOSED = 141

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def refusals() -> Iterator[None]:
    try:
        with _explained():
            yield
    except OutputLost as lost:
        is_full = getattr(lost.__cause__, "errno", None) in _NO_ROOM
        if is_full:
            with suppress(OutputLost):
                show("error: there is no room to write the output", error=True)
        _drop_unwritten()
        sys.exit(BAD_INPUT if is_full else PIPE_CLOSED)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        show(mistake_text(error) + forgotten_with(error), error=True)
        sys.exit(BAD_INPUT)
    except LimitReached as error:
        show(f"undecided: {error}", error=True)
        sys.exit(UNDECIDED)
    except MemoryError:
        show("undecided: there is not enough memory", error=True)
        sys.exit(UNDECIDED)
    except OSError as error:
        # Scratch files and `--help` go through neither `saving` nor `show`.
        if error.errno not in _NO_ROOM:
            raise
        show(f"error: there is no room to write: {error.strerror}", error=True)
        _drop_unwritten()
        sys.exit(BAD_INPUT)


def _drop_unwritten() -> None:
    """Or Python would try it once more as it ends, and complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
