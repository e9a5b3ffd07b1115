"""Whether the plain check of a card, against the whole box, reports what it should."""

import tempfile
from pathlib import Path

from oracle.check.checker import run_checks
from oracle.check.subject import Subject
from oracle.engine.rulesets import Ruleset
from tests.support import write

# A broken promise takes the kind of its cause.
ALSO = {"zero-move": "promise", "warp": "promise"}


class _AllReported(Exception):
    pass


def missed(text, kinds, is_a_revision=False):
    """The kinds of which it has no error or warning. It is stopped as soon as it has them all."""
    left = set(kinds)

    def hear(finding):
        assert finding.kind != "invariant", finding.message
        if finding.severity != "note":
            left.difference_update({finding.kind, ALSO.get(finding.kind) if "promise" in finding.message else None})
        if not left:
            raise _AllReported

    with tempfile.TemporaryDirectory() as folder:
        paths = (write(Path(folder) / "card.rules", text),)
        ruleset = Ruleset(revised=paths) if is_a_revision else Ruleset(extra=paths)
        try:
            for finding in run_checks(Subject.of(ruleset.program, paths), found=hear).findings:
                hear(finding)
        except _AllReported:
            pass
    return left
