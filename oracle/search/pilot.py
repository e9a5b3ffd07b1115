"""Measures the cards in a short run of races, so that players can make the choices that pay only after the turn.

The run depends on the rules, the pool and the table, and not on the seed or the number of races.
"""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Iterable
from dataclasses import replace

from oracle.compiled.judgement import Judgement
from oracle.compiled.module import Module
from oracle.compiled.protocol import Habit
from oracle.engine.series import is_draft_pick
from oracle.language import ir
from oracle.language.cache import read_entry, write_entry
from oracle.search.job import Job, module_for
from oracle.search.plan import Plan
from oracle.search.tally import CardRecord, Tally

# So many races for each card, within a limit for all.
_RUNS, _MOST_RACES = 250, 8000
_TRIAL_RACES = 500
# A run ends early at either of these, so that races which go on for ever do not hold it up.
_MOST_TURNS, _MOST_TOO_LONG = 300_000, 3
_STRIDE = 25
# A card is taken to have run this many average races besides its own.
_DOUBT = 10
_SEED = -1


def job_for(plan: Plan, module: Module | None = None) -> Job:
    module = module or module_for(plan)
    return Job.of(plan, module, judgement_for(plan, module) if plan.policy == "lookahead" else None)


def judgement_for(plan: Plan, module: Module) -> Judgement:
    """`module` is any that can play the plan. It says whether there is anything to measure."""
    if not _lasting_choices(plan, module) or not (choices := _lasting_choices(plan, own := module_for(plan))):
        return Judgement()
    pool = tuple(sorted(plan.pool if own.cards is not None else {*range(len(plan.program.cards))}))
    pool += (ir.NO_CARD,) * (plan.pool.count(ir.NO_CARD) - pool.count(ir.NO_CARD))
    dealt = plan.table and replace(plan.table, drafts=False)
    pilot = replace(plan, seed=_SEED, pool=pool, featured=(), policy="lookahead", table=dealt)
    job, drafts = Job.of(pilot, own, Judgement()), any(choice.rule.of_series for choice in choices)
    asked = repr((job.settings, job.pool, job.tracks, job.opening, drafts, _RUNS)).encode()
    key = f"pilot {hashlib.sha256(own.binary.wasm + asked).hexdigest()}"
    if entry := read_entry(key):
        strengths, draft_strengths, habits = json.loads(entry)
        return Judgement(tuple(strengths), tuple(draft_strengths), {card: Habit(way) for card, way in habits})
    # Who wins a game says less about a card than who wins its race.
    races = min(_RUNS * len(pool) // plan.racers * (2 if drafts else 1), _MOST_RACES)
    cards = _run(job, races, pilot.game_length).cards
    found = Judgement(_strengths(plan, cards, "first"), _strengths(plan, cards, "games_won"))
    for card in sorted({choice.rule.card for choice in choices} & set(pool) - {ir.NO_CARD}):
        if (habit := _best_habit(pilot, own, found, card, choices)) is not Habit.STRONGEST:
            found.habits[card] = habit
    write_entry(key, json.dumps([found.strengths, found.draft_strengths, [*found.habits.items()]]).encode())
    return found


def _lasting_choices(plan: Plan, module: Module) -> list[ir.Choose]:
    """Those that go by strength."""
    drafts = plan.table is not None and plan.table.is_drafted
    choices = (site.lasting for site in module.sites if site.lasting)
    return [each for each in choices if not each.rule.of_series or (drafts and is_draft_pick(plan.program, each.rule))]


def _run(job: Job, races: int, game_length: int = 1) -> Tally:
    machine, stride, sections = job.machine(), _STRIDE * game_length, job.counters.sections
    for first in range(0, races, stride):
        counts = job.run(range(first, first + stride), machine).read("counters", sections["cards"].start, "q")
        if counts[sections["turns_played"]][0] > _MOST_TURNS or counts[sections["races_too_long"]][0] > _MOST_TOO_LONG:
            break
    return Tally.read(machine.read("counters", code="q"), job.counters, job.racers)


def _strengths(plan: Plan, cards: dict[int, CardRecord], count: str) -> tuple[int, ...]:
    everyone = sum(cards.values(), CardRecord())
    average = getattr(everyone, count) / max(everyone.races, 1)
    records = (cards.get(card, CardRecord()) for card in range(ir.NO_CARD, len(plan.program.cards)))
    return tuple(round(1000 * (getattr(each, count) + _DOUBT * average) / (each.races + _DOUBT)) for each in records)


def _best_habit(pilot: Plan, module: Module, known: Judgement, card: int, choices: Iterable[ir.Choose]) -> Habit:
    """A pick may be a gift or a curse, so each habit is tried. It takes two standard errors to beat the strongest."""
    own = [choice for choice in choices if choice.rule.card == card]
    habits = [Habit.STRONGEST, Habit.WEAKEST]
    habits += [Habit.ONESELF] * any(choice.domain.range.type == ir.RACER for choice in own)
    habits += [Habit.DECLINE] * any(choice.optional for choice in own)
    others = [each for each in pilot.pool if each != card]
    pool = (card, *others, *[ir.NO_CARD] * (pilot.racers - 1 - len(others)))
    trial = replace(pilot, pool=pool, featured=(card,), tracks=pilot.tracks_run, policy="random", table=None)
    finish = max(pilot.program.variable_named("space").range.high, 1)

    def worth(habit: Habit) -> float:
        job = Job.of(trial, module, replace(known, habits={card: habit}))
        record = _run(job, _TRIAL_RACES).cards[card]
        margin = math.sqrt(2 / record.races) * (habit is Habit.STRONGEST)
        return (record.first + record.second / 2 + record.bronze / finish) / record.races + margin

    return max(habits, key=worth)
