"""The text of a card or a twist disagrees with its rule.

`docs/findings/wording.md` says which severity it has when.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from oracle.check.assertions import Who, amounts, bounds, conditions, deeds, doers
from oracle.check.evidence import Evidence
from oracle.check.findings import Finding
from oracle.check.kind import Kind
from oracle.check.subject import Subject
from oracle.check.texts import LANGUAGES, Limit, Topics, has, limits_in, numbers_in, ordinals_in
from oracle.language import ir
from oracle.language.footprints import of_reaction, of_routine
from oracle.language.locations import short_path
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.language.walking import nodes
from oracle.wording.read_back import read_back

# Words that may stand for an option, words that surely do, and words for a pick among several.
_OPTION = {"en": r"may(?! not)|can(?! ?not|'t)|optionally", "fr": r"(?<!ne )(?:peux|peut|peuvent)(?! pas)"}
_CERTAIN_OPTION = {
    "en": r"(?:I|it|they|(?:that|the) racer) (?:may|can)(?!'t| ?not| only| be| never| no| still| hold| carry| keep)",
    "fr": r"(?:je peux|(?:il|elle) peut|(?:ils|elles) peuvent)(?! être| (?:en )?(?:porter|garder|tenir))",
}
_PICK = {"en": r"choos\w+|pick\w*|names?|choice", "fr": r"choisi\w*|choix|désigne\w*"}
_DICE = r"\b\w+(?= dice\b| dés\b)"
# A text may limit a power in other words than "once a race".
_SOME_LIMIT = r"once|twice|thrice|times|first|only|single|one time|fois|premi\w+|seule?|unique"
# Each side of a pair: how a message calls it, and its words in each language.
_OF_ME = r"(?:ahead of|in front of|behind|devant|derrière) (?:me|moi)"
_A_TURN, _UN_TOUR = r"(?:[\w'’]+ ){1,3}turns?", r"(?:\w+ ){1,3}tours?"
_OPPOSITES = (
    (("ahead", r"ahead|in front", r"devant"), ("behind", r"behind", r"derrière")),
    (("the lead", r"lead\w*|first place", r"en tête"), ("last place", r"last(?! space| turn)", r"derni\w+(?! case)")),
    (("even", r"is even|even (?:space|roll|number)s?", r"paire?s?"), ("odd", r"odd", r"impaire?s?")),
    (("at least", r"at least|or more|or higher", r"au moins|ou plus"),
     ("at most", r"at most|or less|or lower", r"au plus|ou moins")),
    (("at the start of a turn", rf"at the (?:start|beginning) of {_A_TURN}|as {_A_TURN} (?:starts|begins|began)",
      rf"au début de {_UN_TOUR}"),
     ("at the end of a turn", rf"at the end of {_A_TURN}|as {_A_TURN} ends", rf"à la fin de {_UN_TOUR}")),
    (("before a main move", r"before (?:\w+ |a racer's )main move", r"avant \w+ déplacement"),
     ("after a main move", r"after (?:\w+ |a racer's )main move", r"après \w+ déplacement")),
    (("gain", r"(?:take|gain|get|earn)s? \d+", r"(?:gagne|prend|reçoi)\w* \d+"),
     ("lose", r"(?:lose|pay)s? \d+", r"(?:perd|paie)\w* \d+")),
)  # fmt: skip
_FORWARDS = {"en": r"forwards?|advanc\w+|moves? \d+|\+ ?\d+", "fr": r"avanc\w+|en avant|\+ ?\d+"}
_BACKWARDS = {"en": r"back(?:wards?)?|retreats?", "fr": r"recul\w*|arrière"}
_STEALS, _GAINS = {"en": r"steals?|robs?", "fr": r"vol(?:e|ent|er)|dérobe\w*"}, r"steal|(?:take|gain|give|get|earn)s?"
_THERE = r"in (?:the lead|(?:last|first) place|last|first)"
_ALONE_THERE = {"en": rf"alone {_THERE}", "fr": r"seule? (?:en tête|derni\w+|en derni\w+|à la derni\w+)"}
_SOMEHOW_ALONE = {
    "en": r"alone|lone|only|sole\w*|outright|strictly|clear\w*|\w+self|own|ties?|tied|shar\w+|"
    r"no|nobody|exactly|number of|every\w*|all",
    "fr": r"seule?s?|solitaire|sans|aucun\w*|personne|strictement|égalité|tous|unique",
}
_WHO = {"me": "its own racer", "another": "another racer"}
_MAYBE_BACKWARDS = r"[-−–] ?\d+|less|fewer|shorter|behind|towards?|moins|derrière|vers"


class Wording(Kind):
    def at_once(self, evidence: Evidence) -> list[Finding]:
        cards = (*self.subject.cards, *(rule for rule in self.subject.new if rule.is_twist))
        return [finding for card in cards for finding in disagreements(self.subject, card)]


def disagreements(subject: Subject, card: ir.Rule) -> Iterator[Finding]:
    rule, tracks = _Rule(subject, card), tuple(track.name for track in subject.tracks)
    for lang, text in card.texts.items():
        faults = list(rule.number_faults(text, lang))
        for compare in rule.limit_faults, rule.direction_faults, rule.option_faults, rule.effect_faults:
            faults += compare(text, lang) if lang in LANGUAGES else ()
        # These would only repeat a coarser fault.
        if lang in LANGUAGES and not faults:
            faults += (
                *rule.amount_faults(text, lang),
                *rule.bound_faults(text, lang),
                *rule.doer_faults(text, lang),
                *rule.condition_faults(text, lang),
            )
        if faults:
            message = f"The `{lang}` text of {card.name} {', and '.join(faults)}"
            place = f"{short_path(card.place.path)}:{card.place.line}"
            # As in any finding, a twist is not among the cards.
            cards, detail = ((), f"{card.name}, {lang}") if card.is_twist else ((card.name,), lang)
            yield Finding("wording", "warning", cards, tracks, message, place=place, detail=detail)


class _Rule:
    """What a card's formal text says that its printed text should say too."""

    def __init__(self, subject: Subject, card: ir.Rule) -> None:
        code = [node for each in subject.reactions_of(card) for node in nodes(each.code)]
        called = [inner for node in code if isinstance(node, ir.Call) for inner in nodes(node.action.body)]
        self._offers = any(isinstance(node, ir.May) for node in (*code, *called))
        self._picks = [node for node in (*code, *called) if isinstance(node, ir.Choose)]
        # Each number of the rule, with another that a text could say it with.
        self._needed = [(2, 2) for _ in re.findall(r"(?i)\btwice\b", card.formal)]
        numbers = re.findall(
            r"(?i)(?:((?:less|fewer) than |< )|(than |> ))?\b([0-9]+)\b", card.formal.replace("1 to 6", "")
        )
        self._needed += ((int(digits), int(digits) - bool(below) + bool(above)) for below, above, digits in numbers)
        self._dice = sum(isinstance(node, ir.Draw) for node in code)
        self._program, self._name, self._formal = subject.program, card.name, card.formal
        self._clauses = read_back(subject.program, card.name, "en")[:-1]
        self._said = " ".join(self._clauses)
        self._headings = ". ".join(each.clause.heading for each in subject.reactions_of(card))
        limited = [(each, uses) for each in subject.reactions_of(card) if (uses := each.clause.uses)]
        self._limits = {Limit(uses.range.high, uses.per_turn) for _, uses in limited}
        self._is_limited = any(_could_come_again(subject.program, each, uses.per_turn) for each, uses in limited)
        # A count of its own can be a limit too.
        self._may_count = any(isinstance(node, ir.Write) and node.variable.card == card.card for node in code)
        self._is_once_a_turn = not any(
            _could_come_again(subject.program, each, True) for each in subject.reactions_of(card)
        )
        self._allowed = {1, self._dice, len(self._picks)}.union(*self._needed, _implied(subject, card, code))

    def number_faults(self, text: str, lang: str) -> Iterator[str]:
        said, dice = numbers_in(text, lang), numbers_in(" ".join(re.findall(_DICE, text)), lang)
        lines = {line: number for number, line in bounds(self._said, "en")}
        # "More than 3" is the rule's `at least 4`.
        for number, line in bounds(text, lang) if lang in LANGUAGES else ():
            said = said - {number} | {lines[line]} if line in lines and number not in self._allowed else said
        # The main roll may be counted among the dice.
        if extra := sorted(said - self._allowed - (dice & {self._dice + 1})):
            yield f"says {listed(list(map(str, extra)))}, which its rule does not use"
        said |= ordinals_in(text, lang)
        if missing := sorted({number for number, other in self._needed if not {number, other} & {0, 1, *said}}):
            yield f"leaves out {listed(list(map(str, missing)))}, which its rule uses"

    def limit_faults(self, text: str, lang: str) -> Iterator[str]:
        said = limits_in(text, lang)
        for limit in sorted(said - self._limits, key=repr)[:1]:
            if self._limits:
                yield f"allows it {_told(limit)}, where its rule allows it {_told(min(self._limits, key=repr))}"
            elif not (self._may_count or (limit.per_turn and self._is_once_a_turn)):
                yield f"allows it {_told(limit)}, where its rule has no limit"
        if self._is_limited and not said and not has(_SOME_LIMIT, text):
            yield f"has no limit, where its rule allows it {_told(min(self._limits, key=repr))}"

    def direction_faults(self, text: str, lang: str) -> Iterator[str]:
        for pair in _OPPOSITES:
            said = [name for name, *words in pair if has(words[LANGUAGES.index(lang)], text)]
            meant = [name for name, english, _ in pair if has(english, self._formal)]
            # To be behind a racer is to have that racer ahead of me.
            is_turned_round = pair[0][0] == "ahead" and has(_OF_ME, text) != has(_OF_ME, self._formal)
            if len(said) == len(meant) == 1 and said != meant and not is_turned_round:
                yield f"says {said[0]}, where its rule says {meant[0]}"
        if has(_STEALS[lang], text) and has(r"fine|loses?", self._formal) and not has(_GAINS, self._formal):
            yield "says that it is stolen, where in its rule nobody gets it"
        moves = [line for line in self._formal.split("\n") if re.match(r" *(?:move .*\d|[-+] \d+ *$)", line)]
        backwards = [line for line in moves if re.search(r"\bback|- ", line)]
        says_back = has(_BACKWARDS[lang], text)
        says_forwards = has(_FORWARDS[lang], text) and not (says_back or has(_MAYBE_BACKWARDS, text))
        if moves and backwards == moves and says_forwards:
            yield "says forwards, where its rule goes back"
        if moves and says_back and not re.search(r"\bback|- |towards?|warp", self._formal):
            yield "says back, where its rule goes forwards"

    def amount_faults(self, text: str, lang: str) -> Iterator[str]:
        said, meant = amounts(text, lang), amounts(self._said, "en")
        for amount in sorted(said - meant, key=abs):
            # A 1 needs no mention, so no other comparison would miss it.
            others = [each for each in meant - said if each == -amount or (abs(amount) == 1 and each * amount > 0)]
            if others and (-amount in others or 1 not in numbers_in(self._said, "en")):
                yield f"has {amount:+}, where its rule has {min(others, key=lambda each: each != -amount):+}"

    def bound_faults(self, text: str, lang: str) -> Iterator[str]:
        said, meant = bounds(text, lang), bounds(self._said, "en")
        for (number, line), words in said.items():
            if all(line != other for _, other in meant):
                others = (its for (other, at), its in meant.items() if other == number and (other, at) not in said)
                yield from (f"says “{words}”, where its rule says “{its}”" for its in others)

    def _read_back(self, lang: str) -> str:
        return self._said if lang == "en" else " ".join(read_back(self._program, self._name, lang)[:-1])

    def condition_faults(self, text: str, lang: str) -> Iterator[str]:
        # A rule that forbids or branches can be told from either side.
        if (said := conditions(text, lang)) and not has(r"instead|otherwise|nothing|does not", self._said):
            meant = conditions(f"{self._read_back(lang)} {self._headings}", lang)
            for (words, holds), written in said.items():
                if (words, holds) not in meant and (words, not holds) in meant.keys() - said.keys():
                    yield f"says “{written}”, where its rule says “{meant[words, not holds]}”"
        if has(_ALONE_THERE[lang], text) and has(_THERE, self._said) and not has(_SOMEHOW_ALONE["en"], self._said):
            yield "says alone, where its rule lets racers tie"
        if has(_ALONE_THERE["en"], self._said) and not has(_SOMEHOW_ALONE[lang], text):
            yield "leaves out that the racer must be alone there"

    def doer_faults(self, text: str, lang: str) -> Iterator[str]:
        said = doers(text, lang)
        meant = doers(self._read_back(lang), lang) if said else {}
        for (verb, says_when, who), written in said.items():
            other: Who = "me" if who == "another" else "another"
            if (verb, says_when, who) not in meant and (verb, says_when, other) in meant.keys() - said.keys():
                yield f"says “{written}” of {_WHO[who]}, where its rule says it of {_WHO[other]}"

    def effect_faults(self, text: str, lang: str) -> Iterator[str]:
        known = [rule for rule in self._program.rules if {"en", lang} <= rule.verbs.keys()]
        english, own = (Topics({rule: rule.verbs[each] for rule in known}, each) for each in ("en", lang))
        said, meant = own.of(text), english.of(self._formal)
        done, does = set(deeds(text, lang, own)), set(deeds(self._said, "en", english))
        extra = [each for each in known if each in said - meant]
        if unruled := [each for each in extra if each in dict(done) and each not in english.of(self._said)]:
            instead = [each for each in known if each in dict(does) and each not in said]
            extra, meant = unruled, {*instead[:1]} if instead or does else meant
        if extra and meant - said:
            unsaid = next(each for each in known if each in meant - said)
            yield f"says “{extra[0].verbs[lang][0]}”, where its rule says “{unsaid.verbs['en'][0]}”"
        elif unruled:
            yield f"says “{unruled[0].verbs[lang][0]}”, which its rule does not do"
        for rule, who in sorted(done - does, key=lambda each: each[0].name):
            if (other := next((whom for its, whom in does - done if its is rule), None)) is not None:
                yield f"says “{rule.verbs[lang][0]}” of {_WHO[who]}, where its rule says it of {_WHO[other]}"
        told, ruled = set(own.of_numbers(text)), set(english.of_numbers(self._formal))
        # The formal text runs some lines together, which the read-back keeps apart.
        surely = ruled.intersection(english.of_numbers(self._said))
        for number, rule in sorted(told - ruled, key=lambda each: (each[0], each[1].name)):
            others = sorted(other for other, its in surely - told if its is rule)
            if others and number in numbers_in(self._formal, "en"):
                yield f"has {number} with “{rule.verbs[lang][0]}”, where its rule has {others[0]}"
                return

    def option_faults(self, text: str, lang: str) -> Iterator[str]:
        if not (self._offers or any(pick.optional for pick in self._picks)):
            if has(_CERTAIN_OPTION[lang], text):
                yield "offers a choice, but its rule has no `may`"
        elif not has(_OPTION[lang], text):
            # A pick that is compulsory in the main may be optional in some corner.
            is_a_pick = not self._offers and not all(pick.optional for pick in self._picks) and has(_PICK[lang], text)
            if not is_a_pick:
                yield "makes it compulsory, but its rule has a `may`"
        elif {(True, False), (False, True)} <= set(self._options(text, lang)):
            yield "offers a choice in one sentence, where its rule has the `may` in another"

    def _options(self, text: str, lang: str) -> Iterator[tuple[bool, bool]]:
        """Of each sentence, and of the one clause that has the same numbers."""
        for sentence in re.split(r"(?<=[.;]) ", text):
            numbers = numbers_in(sentence, lang)
            clauses = [each for each in self._clauses if numbers and numbers_in(each, "en") == numbers]
            if len(clauses) == 1:
                yield has(_OPTION[lang], sentence), has(_OPTION["en"], clauses[0])


def _told(limit: Limit) -> str:
    times = {1: "once", 2: "twice"}.get(limit.times, f"{limit.times} times")
    return f"{times} a {'turn' if limit.per_turn else 'race'}"


def _could_come_again(program: Program, reaction: ir.Reaction, in_a_turn: bool) -> bool:
    """A limit needs no words if it is on what comes only once anyway, or only keeps a replacement from its own work."""
    channel = reaction.event, reaction.mode
    in_turns = channel in of_routine(program.policies.turn).raises
    if channel in of_routine(program.policies.start).raises and not in_turns:
        return False
    if in_a_turn and reaction.mode != "when" and channel in of_reaction(reaction, program).raises:
        return False
    return (in_turns and not in_a_turn) or any(
        channel in of_reaction(each, program).raises for each in program.reactions
    )


def _implied(subject: Subject, card: ir.Rule, code: list[object]) -> Iterator[int]:
    """Numbers that a text may say without the rule spelling them out: a memory's limit, the faces of a die."""
    yield from (abs(node.value) for node in code if isinstance(node, ir.Constant) and node.type == ir.NUMBER)
    yield from (variable.range.high for variable in subject.program.variables if variable.card == card.card)
    yield from (node.domain.range.high for node in code if isinstance(node, ir.Draw | ir.Choose))
    yield from [2] * has(r"half\w*|halve\w*|double\w*", card.formal)
    has_otherwise = any(isinstance(node, ir.If) and node.otherwise for node in code)
    for below, digits in re.findall(
        r"roll\D*?(?:(at most|(?:less|fewer) than|<=?)|at least|than|>=?) (\d+)", card.formal
    ):
        yield from range(1, 7) if has_otherwise else range(1, int(digits)) if below else range(int(digits), 7)
