"""Says in one line what a question was taken to mean, from what was read and not from what was typed."""

from __future__ import annotations

import re
from functools import partial

from oracle.ask import clauses as said
from oracle.ask.clauses import ME, Clause, Question, is_nameless
from oracle.ask.lexicon import lexicon_of
from oracle.ask.vocabulary import languages
from oracle.language import ir
from oracle.language.program import BLANK, Program
from oracle.language.text import listed
from oracle.wording.blanks import blank_word
from oracle.wording.replies import say

_SLOT = re.compile(r"\{(\w+)\}")


class Paraphrase:
    def __init__(self, program: Program, question: Question, lang: str, blank: str = "") -> None:
        self._program, self._question = program, question
        self._lang = lang if lang in languages(program.folder) else "en"
        self._say, self._words = partial(say, self._lang), lexicon_of(program, self._lang).vocabulary
        self._blank = blank or blank_word(program, self._lang)
        self._met: set[str] = set()

    def name(self, racer: str | None) -> str:
        if racer is None or racer == ME:
            return self._say("my racer" if racer else "something")
        if not is_nameless(racer):
            return (
                racer.replace(BLANK, self._blank)
                if self._program.card_named(racer) == ir.NO_CARD
                else self._program.card_name(self._program.card_named(racer), self._lang)
            )
        nameless = [each for each in self._question.racers if is_nameless(each) and each != ME]
        is_new = racer not in self._met
        self._met.add(racer)
        if nameless[1:]:
            return self._say("racer number", letter=chr(ord("A") + nameless.index(racer)))
        return self._say("some racer" if is_new else "that racer")

    def _place(self, place: int | str) -> str:
        return (
            str(place)
            if isinstance(place, int)
            else f"“{next(key for key, name in self._words.markings.items() if name == place)}”"
        )

    def _wording(self, clause: Clause, slots: set[str]) -> str:
        verb = clause.verb
        if verb.kind == "power":
            cards = [self.name(each) for each in verb.name.split("\n") if each and each != clause.subject]
            power = self._say("power of", cards=listed(cards, self._say("or"))) if cards else self._say("own power")
            return power + self._say("power on") * bool(clause.object)
        senses = [
            each
            for each in self._words.senses
            if verb in (each.verb, each.verb and said.AS_HAPPENINGS.get(each.verb)) and not each.is_mutual
        ]
        senses = senses or [each for each in self._words.declared if each.verb == verb]
        senses = senses or [
            each for each in lexicon_of(self._program, self._question.lang).vocabulary.declared if each.verb == verb
        ]
        fitting = [(own, each.wording) for each in senses if (own := set(_SLOT.findall(each.wording))) <= slots]
        if verb in (said.SPACE, said.TRIPPED, said.UPRIGHT, said.ELIMINATED):
            return f"{self._words.words('be')[0]} {fitting[0][1]}"
        return max(fitting, key=lambda each: len(each[0]))[1] if fitting else verb.name

    def clause(self, clause: Clause) -> str:
        subject = self.name(clause.subject)
        amounts = self._say("then").join(map(str, clause.amounts))
        amounts = self._say(f"{clause.comparison} than", count=amounts) if clause.comparison != "exactly" else amounts
        values = {
            "b": clause.object and self.name(clause.object),
            "n": amounts or None,
            "from": clause.origin,
            "to": clause.target,
        }
        values["p"] = None if clause.place is None else self._place(clause.place)
        filled = {slot: str(value) for slot, value in values.items() if value is not None}
        wording = self._wording(clause, set(filled))
        rest = (
            self._say(f"slot {slot}", value=value) for slot, value in filled.items() if f"{{{slot}}}" not in wording
        )
        times = [self._say("times", count=clause.times)] if clause.times else []
        text = " ".join([subject, _SLOT.sub(lambda slot: filled[slot[1]], wording), *rest, *times])
        return self._say("negated", clause=text) if clause.is_negated else text

    def line(self) -> str:
        question, tell = self._question, self._say
        acting = {name for each in question.clauses if each.verb != said.PRESENT for name in each.racers}
        given = [each for each in question.given if each.verb != said.PRESENT or each.subject not in acting]
        parts = [
            tell(f"link {each.link}", clause=self.clause(each))
            if each.link in ("after", "before")
            else self.clause(each)
            for each in given
        ]
        if question.track:
            track = self._program.track_named(question.track).rule
            parts.append(tell("on track", track=track.names.get(self._lang, track.name)))
        parts += [tell("for turns", count=question.turns)] * (question.turns != 1)
        parts += [tell("in race", number=question.race)] if question.race else []
        asked = [self.clause(each) for each in question.clauses if each.is_asked]
        if any(each.link == "of" for each in given) and asked:
            asked[-1] = tell("link of", clause=asked[-1])
        names = listed([self.name(each) for each in question.racers], tell("and")) if question.ask == "pair" else ""
        wonder = tell(
            f"ask {question.ask}", clause=listed(asked, tell("and")), racer=self.name(question.about), racers=names
        )
        if parts and question.ask != "pair":
            wonder = tell("given", clauses=listed(parts, tell("and")), question=wonder)
        return " ".join([tell("understood", question=wonder), *mended_notes(question.mended, self._lang)])


def mended_notes(mended: tuple[tuple[str, str], ...], lang: str) -> list[str]:
    return [say(lang, "mended", typed=typed, word=word) for typed, word in mended]
