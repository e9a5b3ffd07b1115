"""Finds the English that is left in a book in another language."""

import json
import re
from html.parser import HTMLParser

# None of these is a word of French, and few English sentences are without one.
_WORDS = """
    the and of to is are was with that this it its for from by at in who which when not no has have my your
    blank racer racers card cards rule rules turn move moves roll rolls power space track race none yes off true false
"""


class Words(HTMLParser):
    """What a reader sees or hears, outside the formal text."""

    def __init__(self, html):
        super().__init__()
        self.texts, self._hidden = [], 0
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self._hidden += tag in ("pre", "code", "script", "style")
        self.texts += [value for name, value in attributes if name in ("title", "aria-label", "placeholder") and value]

    def handle_endtag(self, tag):
        self._hidden -= tag in ("pre", "code", "script", "style")

    def handle_data(self, data):
        self.texts += [data] * (not self._hidden)


def said_by_scripts(folder):
    """The names, texts and labels that the what-if page and the search put on the screen."""

    def said(value, key=""):
        # A field that is not offered is a variable of the formal text, which only a link can set.
        if isinstance(value, dict) and value.get("isOffered", True):
            # A question's `name` is its key, and its `subject` is what the reader sees.
            parts = value | {"name": value["subject"]} if "subject" in value else value
            return [text for name, part in parts.items() for text in said(part, name)]
        if isinstance(value, list):
            return [text for part in value for text in said(part, key)]
        return [value] if key in ("name", "text", "label") and isinstance(value, str) else []

    texts = []
    for script, name in (("oracle-game.js", "ORACLE_GAME"), ("oracle-index.js", "ORACLE_INDEX")):
        written = (folder / "_static" / script).read_text(encoding="utf-8").partition(f"const {name} = ")[2]
        data = json.loads(written.rstrip(";\n"))
        texts += [*said(data), *data.get("words", {}).values(), *data.get("phrases", {}).values()]
    return texts


def english_in(texts, program, lang):
    """Common words, and the game's own names for its cards, rules, tracks and readings."""
    named = (*program.cards, *program.rules, *(track.rule for track in program.tracks))
    names = {rule.name for rule in named if rule.name.lower() not in rule.names.get(lang, rule.name).lower()}
    names |= {word for name, options in program.reading_options.items() for word in (name, *options)}
    # French has these too.
    names -= {"bronze", "conditions", "Conditions", "Distances", "doubles", "on"}
    names = "|".join(re.escape(name) for name in names if not name.isdigit())
    # The letters on a pawn are no word.
    texts = (re.sub(r"\{\w+\}", "", text) for text in texts if len(text.strip()) > 2)
    pattern = re.compile(rf"(?<![\w-])(?:{names}|(?i:{'|'.join(_WORDS.split())}))(?![\w-])")
    return sorted({f"{found[0]}: {text.strip()[:120]}" for text in texts if (found := pattern.search(text))})
