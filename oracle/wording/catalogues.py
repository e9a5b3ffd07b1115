"""Says a message in another language, by the gettext catalogues in `locales/` and by a game's own wordings."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from oracle.language.messages import Argument, Message
from oracle.wording.phrases import polished

LOCALES = Path(__file__).parent / "locales"
_HOLE = re.compile(r"(?<!\{)\{(\w+)\}")


@cache
def catalogue(lang: str) -> dict[str, str]:
    if not (files := [file for file in LOCALES.glob("*.po") if file.stem == lang]):
        return {}
    from babel.messages.pofile import read_po

    with files[0].open("rb") as file:
        return {str(each.id): str(each.string) for each in read_po(file) if each.id and each.string}


def _key(template: str) -> str:
    """A game's wording fits whatever it calls the holes, and in any case."""
    return " ".join(_HOLE.sub("{}", template).lower().replace("’", "'").split())


class Translator:
    def __init__(
        self,
        lang: str,
        names: Mapping[str, str],
        wordings: Mapping[str, str] | None = None,
        lacks: Callable[[str], None] = lambda template: None,
    ) -> None:
        """What has no translation stays English, and `lacks` hears of it."""
        self._lang, self._names, self._lacks = lang, names, lacks
        self._wordings = {_key(english): (english, own) for english, own in (wordings or {}).items()}

    def __call__(self, text: str) -> str:
        if self._lang == "en":
            return str(text)
        said = polished(self._lang, self._said(text))
        return said[:1].upper() + said[1:] if text[:1].isupper() else said

    def _said(self, text: Argument) -> str:
        if isinstance(text, int):
            return f"{text:,}".replace(",", "\u202f")
        if not isinstance(text, Message):
            return self._names.get(text, text)
        if whole := self._wordings.get(_key(text)):
            return whole[1]
        english, own = self._wordings.get(_key(text.template)) or (
            text.template,
            catalogue(self._lang).get(text.template),
        )
        if own is None:
            self._lacks(text.template)
        values = (self._said(text.arguments[name]) for name in _HOLE.findall(text.template))
        holes = dict(zip(_HOLE.findall(english), values, strict=True))
        return _HOLE.sub(lambda hole: holes.get(hole[1], hole[0]), own) if own else english.format_map(holes)
