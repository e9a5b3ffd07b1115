"""Whether the plain check of a card, against the whole box, reports what it should."""

import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest.mock import patch

from oracle.check.checker import run_checks
from oracle.check.proving import KINDS
from oracle.check.subject import Subject
from oracle.engine.rulesets import Ruleset
from tests.support import write

# The modules of each kind of finding that has none of its own name.
MODULES = {"warp": ("edges", "promise"), "zero-move": ("edges", "promise")}


class _AllReported(Exception):
    pass


def missed(text, kinds, is_a_revision=False):
    """The kinds of which it has no error or warning.

    It plays all that the plain check plays. To save time, it makes no witnesses and no proofs for other kinds, and
    is stopped as soon as it has reported these.
    """
    left, wanted = set(kinds), {each for kind in kinds for each in MODULES.get(kind, [kind.replace("-", "_")])}

    def hear(finding):
        assert finding.kind != "invariant", finding.message
        if finding.severity != "note":
            # A broken promise takes the kind of its cause.
            left.difference_update({finding.kind, "promise" * ("its promise" in finding.message)})
        if not left:
            raise _AllReported

    with tempfile.TemporaryDirectory() as folder, ExitStack() as patches, suppress(_AllReported):
        for kind in KINDS:
            if kind.__module__.rpartition(".")[2] not in wanted:
                patches.enter_context(patch.object(kind, "is_explained", lambda *arguments: True))
                for method in ("tasks", "after_play", "after_proofs", "properties"):
                    patches.enter_context(patch.object(kind, method, lambda *arguments: ()))
        paths = (write(Path(folder) / "card.rules", text),)
        ruleset = Ruleset(revised=paths) if is_a_revision else Ruleset(extra=paths)
        for finding in run_checks(Subject.of(ruleset.program, paths), found=hear).findings:
            hear(finding)
    return left
