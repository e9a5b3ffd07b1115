"""Writes cards at random, from every kind of expression and statement that the language has.

The cards make no sense as cards. They only have to be well typed.
"""

from hypothesis import strategies as st

MEMORY = [
    "remember my tally: -3 to 9",
    "remember my hoard: 0 to (9999 * 9), ignored by the loop rule",
    "remember my mood: truth, forgotten each turn",
    "remember my friend: racer",
    "remember my gang: racers",
    "remember my token on (place: 2 to 12): 0 to 3",
    "remember my grudge against (rival: racer): 0 to 2",
]

# Each heading, and the names that it gives to the body by type.
HEADINGS = {
    "when a racer stops": {"racer": ["that racer"], "number": ["the spot", "the origin"], "group": ["the hosts"]},
    "when I stop or when I trip": {},
    "when a racer passes me": {"racer": ["that racer"], "group": ["the companions"]},
    "when I pass a racer": {"racer": ["that racer"], "number": ["the origin"]},
    "when another racer moves": {"racer": ["that racer", "the culprit"], "number": ["the distance", "the target"]},
    "when a racer warps": {"racer": ["that racer"], "number": ["the target"]},
    "when a racer trips": {"racer": ["that racer", "the culprit"]},
    # To act on a racer who has left is refused where that is plain to see.
    "when a racer is eliminated": {"racer": ["the first of that racer"]},
    "when another racer's power happens": {"racer": ["that racer"]},
    "when a racer rolls": {"racer": ["that racer"], "number": ["the roll"]},
    "when a racer wins": {"racer": ["the first of that racer"]},
    "before the race": {},
    "after the race": {},
    "at the start of my turn": {},
    "at the end of a racer's turn": {"racer": ["that racer"]},
    "instead of a racer moving": {"racer": ["that racer"], "number": ["the distance"]},
    "instead of a racer tripping": {"racer": ["that racer"]},
    "instead of a racer warping": {"racer": ["that racer"], "number": ["the target"]},
    "instead of me keeping a roll": {"number": ["the roll"]},
    "modify the main move of a racer": {"racer": ["that racer"], "number": ["it"]},
    "modify the path of a racer": {"racer": ["that racer"], "number": ["it", "the heading"]},
    "modify the landing of another racer": {"racer": ["that racer"], "number": ["it"]},
    "modify the escort of a racer": {"racer": ["that racer"], "group": ["it", "the companions"]},
    "modify the racers making way for me": {"group": ["it"]},
}
OPTIONS = ["once per turn", "twice per race", "at most 3 times per turn"]

SIMPLE = {
    "number": ["0", "1", "2", "3", "11", "(-2)", "my space", "my tally", "my hoard", "my bronze", "the main roll"],
    "truth": ["my mood", "yes", "no", "it is my turn", "I am alone", "I am in the lead"],
    "racer": ["me", "me", "my friend", "the active racer", "nobody", "the winner"],
    "group": ["the racers", "the other racers", "everyone in the race", "my gang", "those acting together"],
    "card": ["this card", "no card", "card Scoocher", "card Huge Baby", "my copied power"],
}
# A name that starts with `them` is about each racer of the group in turn.
COMPOUND = {
    "number": [
        "{number} + {number}", "{number} - {number}", "{number} * 2", "{number} * my tally", "{number} divided by 3",
        "{racer}'s space", "{racer}'s bronze", "the number of {group}", "the arrow on {number}",
        "the seats from {racer} to {racer}", "my token on {number}", "my grudge against {racer}",
        "the lowest {them_number} among {group}", "the highest {them_number} among {group}",
        "the total {them_number} among {group}", "if {truth} then {number} else {number}",
    ],
    "truth": [
        "{number} < {number}", "{number} >= {number}", "{number} = {number}", "{racer} = {racer}",
        "{group} != {group}", "{card} = {card}", "not {truth}", "{truth} and {truth}", "{truth} or {truth}",
        "{racer} is among {group}", "{racer} is tripped", "{racer} is ahead of {racer}", "{number} is even",
        "{racer} is in last place", "{card} is in the deck",
    ],
    "racer": [
        "the first of {group}", "the racer after {racer}", "the racer with the lowest {them_number} among {group}",
        "if {truth} then {racer} else {racer}",
    ],
    "group": [
        "{group} where {them_truth}", "{group} except {racer}", "{group} along with {racer}",
        "{group} except {group}", "the racers on {number}", "the racers behind {racer}",
    ],
    "card": ["{racer}'s card"],
}  # fmt: skip
EFFECTS = [
    "move {racer} {step}", "move {racer} {step}", "move {group} {step}", "move {group} 1 towards {number}",
    "warp {racer} to {number}", "warp {group} to my space", "swap {racer} with {racer}", "trip {group}",
    "stand {racer} up", "give {racer} {number} bronze", "lose 1 bronze", "give the next turn to {racer}",
    "copy the power of {card}", "take the power of {card}", "silence {group}", "restore {group}",
    "set my tally to {number}", "add 1 to my tally", "add 9000 to my hoard", "set my mood to {truth}",
    "set my friend to {racer}", "set my gang to {group}", "set my token on {number} to {number}",
    "set my grudge against {racer} to {number}", "count a happening", "do nothing",
    "next move {racer} {step}",
]  # fmt: skip
DOMAINS = [("racer", "{group}"), ("number", "1 to 3"), ("number", "-2 to 9 where {truth}"), ("card", "the cards")]


class Writer:
    def __init__(self, chance):
        self.chance, self.count = chance, 0

    def fill(self, template, names, depth=2):
        writer = self

        class Holes(dict):
            def __missing__(self, hole):
                if hole == "step":
                    return writer.chance.choice(["1", "2", "(-1)", "(-3)", writer.expression("number", names, 1)])
                if hole.startswith("them_"):
                    about_them = {"racer": ["them"] * 9, "number": ["their space"] * 9}
                    return writer.expression(hole[5:], names | about_them, depth)
                return writer.expression(hole, names, depth)

        return template.format_map(Holes())

    def expression(self, type, names, depth):
        if depth == 0 or self.chance.random() < 0.4:
            return f"({self.chance.choice(SIMPLE[type] + 2 * names.get(type, []))})"
        return f"({self.fill(self.chance.choice(COMPOUND[type]), names, depth - 1)})"

    def name(self, type, names):
        self.count += 1
        return f"x{self.count}", names | {type: [*names.get(type, []), f"x{self.count}"]}

    def block(self, names, depth, together=False):
        lines = []
        for _ in range(self.chance.randint(1, 3)):
            written, names = self.statement(names, depth, together)
            lines += written
        return [f"  {line}" for line in lines]

    def statement(self, names, depth, together):
        """Its lines, and the names that the next statement may use."""
        kinds = ["effect"] * 5 + ["let", "set"] + ["pick", "leave"] * (not together)
        kind = self.chance.choice(kinds + ["if", "may", "for each", "together"] * (depth > 0))
        return getattr(self, kind.replace(" ", "_") + "_")(names, depth - 1, together)

    def effect_(self, names, depth, together):
        return [self.fill(self.chance.choice(EFFECTS), names)], names

    def let_(self, names, depth, together):
        type = self.chance.choice(list(SIMPLE))
        name, inner = self.name(type, names)
        return [f"let {name} be {self.expression(type, names, 2)}"], inner | {"set": [(name, type)]}

    def set_(self, names, depth, together):
        its = [("it", type) for type in ("number", "group") if "it" in names.get(type, [])]
        name, type = self.chance.choice(3 * its + names.get("set", []) or [("my tally", "number")])
        return [f"set {name} to {self.expression(type, names, 2)}"], names

    def domain(self, names):
        type, domain = self.chance.choice(DOMAINS)
        name, inner = self.name(type, names)
        return name, self.fill(domain, names if type == "racer" else inner), inner

    def pick_(self, names, depth, together):
        name, domain, inner = self.domain(names)
        verb = self.chance.choice(["choose", "may choose", "draw", "my friend chooses"])
        return [f"{verb} {name} from {domain}"], inner

    def leave_(self, names, depth, together):
        leave = self.chance.choice(["stop"] * 5 + ["end the race", "eliminate me", "eliminate my friend"])
        return [self.fill(f"if {{truth}} and {{truth}}: {leave}", names)], names

    def if_(self, names, depth, together):
        then, otherwise = (self.block(names, depth, together) for _ in range(2))
        return [self.fill("if {truth}:", names), *then, "else:", *otherwise], names

    def may_(self, names, depth, together):
        then, otherwise = (self.block(names, depth, together) for _ in range(2))
        return [self.chance.choice(["may:", "my friend may:"]), *then, "otherwise:", *otherwise], names

    def for_each_(self, names, depth, together):
        name, domain, inner = self.domain(names)
        domain = domain.replace("the cards", "the cards where them is my card or them is this card")
        order = self.fill(self.chance.choice(["", ", ordered by {number}"]), inner)
        return [f"for each {name} in {domain}{order}:", *self.block(inner, depth, together)], names

    def together_(self, names, depth, together):
        return ["together:", *self.block(names, depth, together=True)], names

    def clause(self):
        heading = self.chance.choice(list(HEADINGS))
        names = HEADINGS[heading]
        options = [self.fill("if {truth}", names), self.chance.choice(OPTIONS), "quietly", "even off the track"]
        kept = [
            option for option, odds in zip(options, (0.5, 0.5, 0.2, 0.2), strict=True) if self.chance.random() < odds
        ]
        lines = self.block(names, depth=2)
        # Outside the turns there is no next one to give.
        if heading.endswith("the race"):
            lines = [line.replace("give the next turn to", "trip") for line in lines]
        return [", ".join([heading, *kept]) + ":", *lines]

    def card(self, name):
        clauses = [line for _ in range(self.chance.randint(1, 2)) for line in self.clause()]
        return "\n  ".join([f"card {name}", 'text en "Made at random."', *MEMORY, *clauses]) + "\n"


NAMES = ["Alpha", "Beta", "Gamma", "Delta", "Epsilon"]


def write_cards(chance):
    return "\n".join(Writer(chance).card(name) for name in NAMES)


def expansions():
    return st.randoms(use_true_random=True).map(write_cards)
