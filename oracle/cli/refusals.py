"""The one place where refusals become messages and exit codes."""

from __future__ import annotations

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from oracle.cli.hints import forgotten_with
from oracle.cli.terminal import show
from oracle.engine.interpreter import LimitReached
from oracle.language.errors import BadInput
from oracle.wording.mistakes import mistake_text

BAD_INPUT = 2
UNDECIDED = 3

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def refusals() -> Iterator[None]:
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
        # Scratch files and redirected output are not written through `saving`.
        if error.errno not in _NO_ROOM:
            raise
        show(f"error: there is no room to write: {error.strerror}", error=True)
        sys.exit(BAD_INPUT)
