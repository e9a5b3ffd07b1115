"""A move that comes to nothing, or falls short: a distance of 0, a move that a power forbids, a move past Start.

It is reported where the card can make such a move, and where such a move would have set the card off if it had
been a real one.

- `error`: the rules give no answer, as when an effect or a condition goes by the space of "the nearest racer ahead"
  and nobody is ahead. Or it breaks one of the card's [promises](promise.md).
- `note`: the rules settle it, and the finding names the rule. Consider a line on the card.

The game's rules mark these cases with `edge zero-move` lines. The solver looks for each with the card and two more
racers, and random turns among the other cards look for the rest. So the notes are examples, not a complete list.
"""

from oracle.verify import edges
from oracle.verify.subject import Subject
from oracle.verify.workers import Plan


def plan(subject: Subject) -> Plan:
    return edges.plan(subject, "zero-move")
