"""The smallest program that `oracle conform` can test: oracle's own engine, behind the line protocol.

oracle conform --run "python examples/oracle_adapter.py [GAME]"

With the folder of an altered copy of the game, it shows what `conform` makes of that change.
"""

import json
import sys
from functools import cache

from oracle.engine.cases import parse_case
from oracle.engine.outcome import play
from oracle.language.errors import BadInput
from oracle.language.loader import load

rules = cache(lambda edition: load(*sys.argv[1:2], edition=edition))

for line in sys.stdin:
    case = parse_case(json.loads(line))
    program = rules(case.editions[0] if case.editions else None)
    try:
        answer = play(program, case, with_steps=False).summary()
    except BadInput as error:
        answer = {"error": str(error)}
    print(json.dumps(answer), flush=True)
