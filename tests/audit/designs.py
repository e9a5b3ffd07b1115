"""Hypothesis designs cards as people do: a few clauses, with memories, groups, bronze and the race number."""

import random
from dataclasses import dataclass

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

# With whether `that racer` is somebody.
TRIGGERS = {
    "at the start of my turn": False,
    "after my main move": False,
    "at the end of a racer's turn": True,
    "when I stop": False,
    "when I trip": False,
    "when I take bronze": False,
    "when I move backwards": False,
    "when another racer stops": True,
    "when a racer stops on my space": True,
    "when another racer moves": True,
    "when a racer warps": True,
    "when a racer trips": True,
    "when a racer passes me": True,
    "when I pass a racer": True,
    "when another racer's power happens": True,
    "when a racer's main roll is {die}": True,
    "instead of a racer's main move": True,
    "instead of a racer crossing the line": True,
    "modify the main move of a racer": True,
}
CONDITIONS = [
    "{racer}'s space is {space}", "{racer}'s space is at least {space}", "{racer}'s space is less than {space}",
    "{racer}'s space is even", "{racer}'s bronze is at least {few}", "{racer}'s bronze is {few}",
    "the race number is {race}", "the race number is at least {race}", "{racer} is in the lead",
    "{racer} is in last place", "{racer} is tripped", "{racer} is alone", "my tally is at least {few}",
    "my tally is even", "the number of {group} is at least {few}", "there is nobody among {group}",
    "the number of racers on {racer}'s space is {few}", "my mark is not nobody",
]  # fmt: skip
GROUPS = [
    "the other racers", "the racers in the lead", "the racers in last place", "the racers ahead of me",
    "the racers behind me", "the other racers on my space", "(the racers where their bronze is at least 2)",
]  # fmt: skip
EFFECTS = [
    "move {racer} {few}", "move {racer} back {few}", "move {group} {few}", "move {group} back {few}",
    "move {racer} my tally", "move me my bronze", "warp {racer} to {space}", "warp {racer} to Start",
    "warp {group} to my space", "trip {racer}", "trip {group}", "take {few} bronze", "give {racer} 1 bronze",
    "fine {racer} 1 bronze", "take the race number bronze", "add {few} to my tally", "add 1 to my tally",
    "set my tally to 0", "set my mark to {racer}", "take the next turn",
]  # fmt: skip
MODIFIERS = ["+{few}", "-{few}", "add my tally", "add my bronze", "set it to 0", "multiply by 2"]
LIMITS = ["", "", "", "", ", once per turn", ", twice per race"]
# A trigger, and what the card promises of it.
PROMISES = [
    ("when I move", "the distance <= {space}"),
    ("when I move", "the distance > -{few} or the race number < {race}"),
    ("when I take bronze", "the payment <= {few}"),
    ("when I stop", "the spot is not {space} or the origin < the spot"),
    ("when I warp", "the target <= {space}"),
]
# No engine can work this out, so the race is given up, and counted.
TRIPWIRE = "move me ((my space + 9999) * 9999 * 9999)"


@dataclass(frozen=True)
class Design:
    # Each is a heading and its lines.
    clauses: tuple
    most: int
    promise: tuple | None

    def text(self, name):
        promised = self.promise and ('promise "It holds.":', f"  {self.promise[0]}: expect {self.promise[1]}")
        return self._card(name, self.most, self.clauses, promised or ())

    def promise_twin(self, name):
        """It plays alike, until it breaks the promise."""
        wire = self.promise and (f"{self.promise[0]}, if not ({self.promise[1]}), quietly", (TRIPWIRE,))
        return wire and self._card(name, self.most, (wire, *self.clauses))

    def range_twin(self, name):
        """It plays alike, until it counts past its range."""

        def wired(line):
            indent = line[: len(line) - len(line.lstrip())]
            return (line, f"{indent}if my tally > {self.most}: {TRIPWIRE}") if line.endswith("to my tally") else (line,)

        clauses = tuple((head, tuple(new for line in lines for new in wired(line))) for head, lines in self.clauses)
        return clauses != self.clauses and self._card(name, 99, clauses)

    def _card(self, name, most, clauses, more=()):
        memories = [f"remember my tally: 0 to {most}", "remember my mark: racer"]
        body = [line for head, lines in clauses for line in (f"{head}:", *(f"  {each}" for each in lines))]
        return "\n  ".join([f"card {name}", *memories, *body, *more]) + "\n"


def _filled(chance, template, racers=("me",)):
    class Holes(dict):
        def __missing__(self, hole):
            numbers = {"few": (1, 4), "die": (1, 6), "space": (1, 29), "race": (2, 4)}
            return (
                chance.randint(*numbers[hole])
                if hole in numbers
                else chance.choice({"racer": racers, "group": GROUPS}[hole])
            )

    return template.format_map(Holes())


def _clause(chance):
    trigger = chance.choice(list(TRIGGERS))
    racers = ("me", *["that racer"] * 2 * TRIGGERS[trigger])
    conditions = [_filled(chance, each, racers) for each in chance.sample(CONDITIONS, chance.choice((0, 1, 1, 2)))]
    heading = _filled(chance, trigger) + (", if " + " and ".join(conditions)) * bool(conditions) + chance.choice(LIMITS)
    if trigger.startswith("modify"):
        return heading, (_filled(chance, chance.choice(MODIFIERS)),)
    opening = chance.choice(["", "", "", "may:", f"if {chance.choice(CONDITIONS)}:", "for each rival in {group}:"])
    inner = (*racers, *["rival"] * 3 * ("rival" in opening), *["my mark"] * ("mark" in heading + opening))
    effects = [_filled(chance, each, inner) for each in chance.sample(EFFECTS, chance.randint(1, 2))]
    return heading, (_filled(chance, opening, racers), *(f"  {each}" for each in effects)) if opening else tuple(
        effects
    )


@st.composite
def designs(draw):
    chance = random.Random(draw(st.integers(0, 2**32)))
    clauses = tuple(_clause(chance) for _ in range(draw(st.integers(1, 3))))
    trigger, claim = chance.choice(PROMISES)
    promise = (trigger, _filled(chance, claim)) if chance.random() < 0.25 else None
    return Design(clauses, draw(st.sampled_from((6, 12, 40))), promise)


def drawn(count, number):
    found = {}

    @seed(number)
    @settings(
        max_examples=2 * count,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        deadline=None,
    )
    @given(designs())
    def keep(design):
        found.setdefault(design.clauses[0], design)

    keep()
    return list(found.values())[:count]
