"""A warp that slips past the card's trigger, does nothing, or aims off the board.

A warp is no move and passes nobody, so a card that waits for a move or a pass does not see it.

- `error`: the rules give no answer, as for a warp across the line or to a space before Start. Or it breaks one
  of the card's [promises](promise.md).
- `note`: the rules settle it, and the finding names the rule.

The game's rules mark these cases with `edge warp` lines, and they are found as [zero moves](zero-move.md) are.
"""

from oracle.verify import edges
from oracle.verify.subject import Subject
from oracle.verify.workers import Plan


def plan(subject: Subject) -> Plan:
    return edges.plan(subject, "warp")
