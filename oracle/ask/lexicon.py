"""Says what the words of a question can mean at each place in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from oracle.ask.clauses import AS_HAPPENINGS, ITSELF, ME, PRONOUN, Verb
from oracle.ask.vocabulary import Sense, Vocabulary
from oracle.ask.words import PUNCTUATION, Word, words_of
from oracle.language.program import BLANK, Program
from oracle.language.text import fold, name_key
from oracle.wording.blanks import blank_word
from oracle.wording.index import stem, stop_words

SOMEONE = "?new"

_NUMBER = re.compile(r"-?[0-9]{1,6}")
_VERBS = ("deed", "triggers", "where", "points")
_WHOLE_WORDS = ("article", "filler", "object_me", "object_it", "be", "have", "get", "does", "can", "as", "if", "what")
_COUNTS = ("n", "less", "more")
_NEGATION_REACH = 4


@dataclass(frozen=True)
class Someone:
    """A racer as a question speaks of it."""

    name: str
    is_tripped: bool = False
    is_two: bool = False
    # "A's power", and not just "A".
    is_its_power: bool = False
    # What it does, where it is called by that: "a warp", "the winner".
    deed: Verb | None = None
    place: str | None = None
    race: int | None = None


@dataclass(frozen=True)
class Match:
    end: int
    sense: Sense
    racer: Someone | None = None
    slots: tuple[tuple[str, int | str], ...] = ()
    # Its racer is left out, and has to be found earlier in the sentence.
    has_a_gap: bool = False
    # It has a "my" or a "me" that only fits if the speaker is its subject.
    is_of_me: bool = False


@lru_cache(maxsize=8)
def lexicon_of(program: Program, lang: str) -> Lexicon:
    return Lexicon(program, lang)


class Lexicon:
    def __init__(self, program: Program, lang: str) -> None:
        self.program, self.lang, self.vocabulary = program, lang, Vocabulary(program, lang)
        table = self.vocabulary.table
        self._single = {
            key: {fold(each).rstrip("'") for each in value} for key, value in table.items() if isinstance(value, list)
        }
        self._lemmas = {fold(form): fold(lemma) for lemma, forms in table.get("forms", {}).items() for form in forms}
        for key in ("space", "reflexive"):
            self._lemmas |= dict.fromkeys(self._of(key), fold(next(iter(table.get(key, ())), "")))
        self._skipped = self._of("article") | self._of("its")
        self._patterns: dict[tuple[str, bool], tuple[str, ...]] = {}
        self._by_initial: dict[bool, dict[str, list[Sense]]] = {}
        self.names: dict[str, tuple[str, str, str]] = {}
        for kind, rules in (("track", [each.rule for each in program.tracks]), ("racer", program.cards)):
            for rule in rules:
                synonyms = (each for own in rule.synonyms.values() for each in own)
                self.names |= {
                    name_key(each): (kind, rule.name, each) for each in (*synonyms, *rule.names.values(), rule.name)
                }
        for word in (BLANK, blank_word(program, lang)):
            for number in ("", *(f" {number}" for number in range(1, program.seats[-1] + 1))):
                self.names[name_key(word + number)] = "racer", BLANK + number, word + number
        self._longest = max(len(words_of(each[2])) for each in self.names.values()) + 1

    def _of(self, key: str) -> set[str]:
        return self._single.get(key, set())

    def words(self, text: str) -> list[Word]:
        words = words_of(text, self._of("inverted"), self._of("can") - self._of("break"))
        negations = [at for at, word in enumerate(words) if word.key in self._of("not")]
        return [
            word
            for at, word in enumerate(words)
            if not (word.key in self._of("not_at_all") and any(0 < at - each <= _NEGATION_REACH for each in negations))
        ]

    # ---- Single words ----

    @cached_property
    def _synonyms(self) -> dict[str, str]:
        """By stem. They are those of one word, of the rules whose own name is one word."""
        found = {}
        for rule in self.program.rules:
            name = rule.names.get(self.lang, rule.name)
            own = [word.key for word in words_of(name) if word.key not in stop_words(self.lang)]
            for synonym in rule.synonyms.get(self.lang, ()) if len(own) == 1 else ():
                if synonym.isalpha():
                    found[self._stem(fold(synonym))] = self._stem(own[0])
        return found

    def _stem(self, key: str) -> str:
        lemma = self._lemmas.get(key, key)
        for ending in self._of("plural"):
            is_a_verb = lemma.endswith(ending) and not lemma.endswith(tuple(self._of("no_plural")))
            lemma = lemma.removesuffix(ending) + "er" if is_a_verb and len(lemma) > len(ending) + 3 else lemma
        return stem(lemma, self.lang) if len(lemma) > 2 else lemma

    def _forms(self, key: str) -> tuple[str, str]:
        return (own := self._stem(key)), self._synonyms.get(own, own)

    def _fits(self, key: str, wanted: str, kind: str) -> bool:
        if key == wanted or kind in _WHOLE_WORDS:
            return key == wanted
        if kind not in _VERBS:
            return self._lemmas.get(key, key) == self._lemmas.get(wanted, wanted)
        forms = self._forms(key)
        return any(form[:2] == self._lemmas.get(wanted, wanted)[:2] for form in forms) and self._stem(wanted) in forms

    def pattern(self, wording: str, kind: str = "") -> tuple[str, ...]:
        """Its words and slots, without those that need not be typed."""
        if (key := (wording, kind in _WHOLE_WORDS or (kind == "state" and "state"))) not in self._patterns:
            keys = [word.key for word in self.words(wording)]
            if kind not in _WHOLE_WORDS:
                possessives = [
                    at
                    for at, each in enumerate(keys)
                    if each == "s" and (keys[at - 1] == "{b}" if at else wording[0] == "'")
                ]
                is_copula = kind == "state" and len(keys) > 1 and keys[0] in self._of("be") and wording[0] != "'"
                dropped = {*possessives, *[0] * is_copula}
                keys = [each for at, each in enumerate(keys) if at not in dropped and each not in self._skipped] or keys
            self._patterns[key] = tuple(keys)  # type: ignore[index]
        return self._patterns[key]  # type: ignore[index]

    # ---- Wordings ----

    def _initials(self, *, declared: bool) -> dict[str, list[Sense]]:
        """By the first letter of the first word, so that most wordings are never looked at."""
        if declared not in self._by_initial:
            table = self._by_initial[declared] = {}
            for sense in self.vocabulary.declared if declared else self.vocabulary.senses:
                first, _, rest = fold(sense.wording).replace("'", " ").strip().partition(" ")
                is_dropped = sense.kind not in _WHOLE_WORDS and (first in self._skipped or first in self._of("be"))
                first = (self.pattern(sense.wording, sense.kind) or [""])[0] if is_dropped and rest else first
                table.setdefault(self._lemmas.get(first, first)[:1], []).append(sense)
        return self._by_initial[declared]

    def matches(self, words: Sequence[Word], at: int, *, declared: bool) -> list[Match]:
        """The longest first, then those with no pronoun."""
        key = words[at].key
        if key in PUNCTUATION:
            return [Match(at + 1, Sense("stop" if key in ".?!;:\n" else "break", key))]
        found = [Match(end, Sense("racer", ""), racer) for end, racer in self._racers(words, at, is_a_slot=False)]
        initials = {"{", key[:1], self._lemmas.get(key, key)[:1], self._forms(key)[1][:1]}
        initials |= {each[:1] for each in self._of("reflexive") if key in self._of("object_me")}
        for is_declared in (False, True)[: 1 + declared]:
            for sense in (
                each for initial in sorted(initials) for each in self._initials(declared=is_declared).get(initial, ())
            ):
                found += self._match(self.pattern(sense.wording, sense.kind), words, Match(at, sense), is_first=True)
        order = self._order
        return sorted(
            dict.fromkeys(found),
            key=lambda each: (
                -each.end,
                bool(each.racer and each.racer.name == PRONOUN),
                order.get(each.sense, -1 if each.sense.kind == "racer" else len(order)),
            ),
        )

    @cached_property
    def _order(self) -> dict[Sense, int]:
        return {sense: at for at, sense in reversed(list(enumerate(self.vocabulary.senses)))}

    def _match(
        self, pattern: Sequence[str], words: Sequence[Word], so_far: Match, is_first: bool = False
    ) -> Iterator[Match]:
        if not pattern:
            yield so_far
            return
        wanted, rest, at, kind = pattern[0], pattern[1:], so_far.end, so_far.sense.kind
        is_a_term = so_far.sense.verb is not None and so_far.sense.verb.kind == "term"
        if wanted == "{it}":
            yield replace(so_far, racer=Someone(PRONOUN))
            return
        if wanted == "{b}" and not rest and kind in ("deed", "triggers"):
            yield replace(so_far, has_a_gap=True)
        if at >= len(words):
            return
        key = words[at].key
        if wanted == "{b}":
            for end, racer in self._racers(words, at, is_a_slot=True):
                yield from self._match(rest, words, replace(so_far, end=end, racer=racer))
        elif wanted.startswith("{"):
            for end, value in self._values(wanted[1:-1], words, at):
                yield from self._match(
                    rest, words, replace(so_far, end=end, slots=(*so_far.slots, (wanted[1:-1], value)))
                )
        elif self._fits(key, wanted, "deed" if is_a_term and is_first else kind):
            yield from self._match(rest, words, replace(so_far, end=at + 1))
        elif wanted in self._of("reflexive") and key in self._of("object_me") and kind == "deed":
            yield from self._match(rest, words, replace(so_far, end=at + 1, is_of_me=True))
        if not is_first and kind not in _WHOLE_WORDS and (key in self._skipped or key in self._of("my")):
            is_idle = wanted != "{b}" or key in self._of("article")
            # "On a 6" speaks of a roll.
            is_idle &= not (wanted == "{p}" and key in self._of("indefinite") and self._is_a_number(words[at + 1 :]))
            skipped = replace(so_far, end=at + 1, is_of_me=so_far.is_of_me or key in self._of("my"))
            yield from self._match(pattern, words, skipped) if is_idle else ()

    def _is_a_number(self, words: Sequence[Word]) -> bool:
        return bool(words) and (words[0].key.isdigit() or words[0].key in self._of("number"))

    def _phrases(self, wordings: Sequence[str], words: Sequence[Word], at: int, kind: str = "") -> Iterator[Match]:
        for wording in wordings:
            yield from self._match(self.pattern(wording, kind), words, Match(at, Sense(kind, wording)), is_first=True)

    def _names(self, kind: str, words: Sequence[Word], at: int) -> Iterator[tuple[int, str]]:
        for end in range(min(at + self._longest, len(words)), at, -1):
            span = words[at:end]
            found = self.names.get(name_key("".join(each.text for each in span if each.key not in PUNCTUATION)))
            # Only a name that is written with them may hold punctuation marks.
            if found and found[0] == kind and all(each.key.isalnum() or each.text in found[2] for each in span):
                yield end, found[1]

    def _values(self, slot: str, words: Sequence[Word], at: int) -> Iterator[tuple[int, int | str]]:
        key, table = words[at].key, self.vocabulary
        if slot == "t":
            yield from self._names("track", words, at)
            return
        if slot == "nth":
            ordinals = list(map(fold, table.words("nth")))
            yield from [(at + 1, -1 if key == ordinals[-1] else ordinals.index(key) + 1)] if key in ordinals else ()
            return
        if slot not in _COUNTS:
            yield from ((each.end, 0) for each in self._phrases(table.words("start"), words, at))
        found: list[tuple[int, int | str]] = []
        numbers = list(map(fold, table.words("number")))
        is_last = at + 1 == len(words) or words[at + 1].key in PUNCTUATION
        # Before another word, an article is no number.
        if _NUMBER.fullmatch(key) or (key in numbers and (is_last or key not in self._skipped)):
            found.append((at + 1, numbers.index(key) if key in numbers else int(key)))
        for wording, name in table.markings.items() if slot == "p" and not found else ():
            found += ((each.end, name) for each in self._phrases([wording], words, at, "deed"))
        for end, value in found:
            yield from [(end + 1, value)] if end < len(words) and words[end].key in self._of("space") else ()
            yield end, value
        if key in self._of("space") and slot not in _COUNTS:
            after = at + 1 + (at + 1 < len(words) and words[at + 1].key in self._of("article"))
            yield from self._values(slot, words, after) if after < len(words) else ()

    def _racers(self, words: Sequence[Word], at: int, *, is_a_slot: bool) -> Iterator[tuple[int, Someone]]:
        table = self.vocabulary
        for wording in table.words("power"):
            before, after = (pattern := self.pattern(wording))[: (slot := pattern.index("{b}"))], pattern[slot + 1 :]
            for opening in self._match(before, words, Match(at, Sense("", wording)), is_first=True):
                begin = opening.end + (
                    opening.end < len(words) and words[opening.end].key in self._of("article") and slot > 0
                )
                for end, racer in self._plain_racers(words, begin, is_an_owner=True) if begin < len(words) else ():
                    for each in self._match(after, words, Match(end, opening.sense), is_first=True):
                        yield each.end, replace(racer, is_its_power=True)
        if words[at].key in ("2", *map(fold, table.words("number")[2:3])) and at + 1 < len(words) and not is_a_slot:
            yield from (
                (end, replace(racer, is_two=True))
                for end, racer in self._plain_racers(words, at + 1)
                if racer.name == SOMEONE
            )
        for each in self._phrases(table.words("tripped")[:1], words, at, "as"):
            if each.end < len(words):
                yield from (
                    (end, replace(racer, is_tripped=True))
                    for end, racer in self._plain_racers(words, each.end)
                    if racer.name not in (PRONOUN, ITSELF, ME)
                )
        yield from self._plain_racers(words, at, is_an_owner=is_a_slot)
        for end, place in self._values("p", words, at) if not is_a_slot else ():
            yield from (
                [(end, Someone(SOMEONE, deed=Verb("happening", "A racer stops"), place=place))]
                if isinstance(place, str)
                else ()
            )
        for name, wordings in table.table.get("nouns", {}).items():
            deed = AS_HAPPENINGS.get(Verb("fact", name), Verb("happening", name))
            for each in self._phrases(
                wordings,
                words,
                at,
                "deed"
                if words[at].key[:4].isalpha() and self._forms(words[at].key)[0] != self._forms(words[at].key)[1]
                else "",
            ):
                yield each.end, Someone(SOMEONE, deed=deed)
                wordings = [*table.words("nth_race"), *(f"{one} {{n}}" for one in table.words("race"))]
                for race in self._phrases(wordings, words, each.end) if is_a_slot else ():
                    yield race.end, Someone(SOMEONE, deed=deed, race=int(race.slots[0][1]))

    def _plain_racers(self, words: Sequence[Word], at: int, is_an_owner: bool = False) -> Iterator[tuple[int, Someone]]:
        found = list(self._names("racer", words, at))
        kinds = {"me": ME, "anyone": SOMEONE, "pronoun": PRONOUN, "itself": ITSELF}
        for key, name in (kinds | ({"my": ME, "its": PRONOUN} if is_an_owner else {})).items():
            wordings = [each for each in self.vocabulary.words(key) if fold(each[:1]) == words[at].key[:1]]
            found += ((each.end, name) for each in self._phrases(wordings, words, at, "as"))
        for end, name in sorted(found, key=lambda each: -each[0]):
            yield from (
                [(end + 1, Someone(name))]
                if end < len(words) and words[end].key == "s" and name != PRONOUN and self.lang == "en"
                else ()
            )
            yield end, Someone(name)

    # ---- For whoever mends a spelling, or tells the language ----

    @cached_property
    def known(self) -> dict[str, str]:
        """Each word of a wording, by its key."""
        table = self.vocabulary.table
        lists = (each for value in table.values() for each in (value.values() if isinstance(value, dict) else [value]))
        wordings = [
            *(each for own in lists for each in own),
            *(each for card in self.program.cards for each in card.verbs.get(self.lang, ())),
        ]
        return {
            fold(word): word
            for word in dict.fromkeys(re.findall(r"[^\W\d]+", re.sub(r"\{\w+\}", "", " ".join(wordings))))
        }

    def pronoun(self, key: str) -> str:
        return ME if key in self._of("me") else PRONOUN
