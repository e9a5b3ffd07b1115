"""Two columns of text for a terminal."""

import textwrap
from collections.abc import Sequence

NARROWEST_TEXT = 30


def columns(pairs: Sequence[tuple[str, str]], width: int) -> str:
    """Names on the left, and each one's text folded on the right."""
    margin = max((len(name) for name, _ in pairs), default=0) + 2
    folded = ((name, textwrap.wrap(text, max(width - margin, NARROWEST_TEXT))) for name, text in pairs)
    return "\n".join((name.ljust(margin) + f"\n{' ' * margin}".join(lines)).rstrip() for name, lines in folded)
