"""What goes wrong with a card in whole games on the plain compiled engine. It uses nothing of the checker."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from oracle.compiled.module import compile_program
from oracle.compiled.reach import Scope
from oracle.engine.series import table_sizes
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.loader import load
from oracle.search.job import Job
from oracle.search.plan import Plan
from oracle.search.tally import Tally
from tests.support import game, write

# Without these the printed cards neither loop nor stall, so whatever goes wrong is the new card's doing.
TROUBLEMAKERS = {"Huge Baby", "Suckerfish", "Copycat", "Flip Flop", "Hypnotist", "Egg", "Romantic", "Duelist"}
GAMES = 30


def troubles(designs):
    """For each design that loads, the kinds of finding that its games call for."""
    texts = {
        f"{write_as.__name__.replace('_', '').title()} {at}": write_as
        for at, design in enumerate(designs)
        for write_as in (design.text, design.promise_twin, design.range_twin)
    }
    program = _loaded({name: text for name, write_as in texts.items() if (text := write_as(name))})
    unbounded = replace(program, policies=replace(program.policies, skip_repeats=False))
    names, found = {card.name for card in program.cards}, {}
    for at, design in enumerate(designs):
        if (name := f"Text {at}") not in names:
            continue
        tally, kinds = played(program, name), set()
        kinds |= {"stall"} if tally.endless.races or tally.too_long.races else set()
        own = tally.cards[program.card_named(name)]
        # In a race that goes on and on, the stars make everybody rich.
        others = max(each.bronze / each.races for each in tally.cards.values() if each is not own and each.races)
        kinds |= {"balance"} if own.first > 0.9 * own.races or own.bronze > max(10, 3 * others) * own.races else set()
        if tally.past_a_limit.races or (tally.with_a_cut.races and played(unbounded, name).past_a_limit.races):
            kinds.add("loop")
        for kind in ("promise", "range"):
            twin = f"{kind.title()}Twin {at}".replace("Twin", "twin")
            if twin in names and "loop" not in kinds and played(program, twin).past_a_limit.races:
                kinds.add(kind)
        found[design] = kinds
    return found


def _loaded(texts):
    """Less the cards that the language refuses."""
    with tempfile.TemporaryDirectory() as folder:
        files = [write(Path(folder) / f"card-{at}.rules", text) for at, text in enumerate(texts.values())]
        while True:
            try:
                return load(extra=files)
            except BadInput as refusal:
                refused = set(re.findall(r"card-\d+\.rules", str(refusal)))
                assert refused, refusal
                files = [file for file in files if file.name not in refused]


def played(program, name=None, games=GAMES):
    """At every table size, with players who toss a coin and with those who always accept."""
    printed = [program.card_named(card.name) for card in game().cards if card.name not in TROUBLEMAKERS]
    featured, total = (program.card_named(name),) if name else (), Tally()
    module = compile_program(program, Scope(has_series=True))
    for size in table_sizes(program):
        for policy in ("random", "always"):
            pool = (*printed, *featured, ir.NO_CARD)
            plan = Plan.of(
                program,
                games,
                whole_games=True,
                racers=size,
                cards=pool,
                featured=featured,
                policy=policy,
                seed=1000 + size,
            )
            job = Job.of(plan, module)
            machine = job.machine()
            machine["limit"] = 5000
            # A race that does not end is dear, so the first game goes alone.
            for races in range(plan.game_length), range(plan.game_length, plan.races):
                tally = Tally.read(job.run(races, machine).read("counters", code="q"), job.counters, plan.racers)
                if tally.unfinished:
                    total.include(tally)
                    return total
            total.include(tally)
    return total
