"""Advice that the layers below cannot give, because it is about the command line and the current folder."""

from __future__ import annotations

import contextlib
import itertools
import re
from pathlib import Path

from oracle.cli.terminal import pasteable
from oracle.language.errors import BadInput
from oracle.language.text import name_key, read_text

_MOST_FILES = 200


def forgotten_with(error: BadInput) -> str:
    """A card that is not known is often in a file close by, which the command was not told of."""
    if not (missing := re.search(r"no card `([^`]+)`", str(error))):
        return ""
    with contextlib.suppress(OSError):
        for file in itertools.islice(itertools.chain(Path().glob("*.rules"), Path().glob("*/*.rules")), _MOST_FILES):
            with contextlib.suppress(BadInput):
                titles = re.findall(r"(?im)^card +([^#\n]+)", read_text(file)) if file.is_file() else []
                if name_key(missing[1]) in map(name_key, titles):
                    return f"\n{file} has a card of that name. To load it, add: --with {pasteable(file)}"
    return ""
