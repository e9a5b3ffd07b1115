"""Words where each option of a question would lead."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oracle.engine.layout import entrants
from oracle.engine.race import Race
from oracle.play.phrases import say
from oracle.play.previews import Preview
from oracle.wording.blanks import racer_names
from oracle.wording.phrases import phrase

_MOST_SHOWN = 3
_GOES_ON = "..."


def preview_lines(now: Race, previews: Sequence[tuple[str, Preview]], lang: str) -> list[str]:
    """Each comes with its option's name. There are no lines if they would not help to choose."""
    ways = [
        list(dict.fromkeys((", ".join(_changes(now, end.race, lang)), end.is_complete) for end in preview.endings))
        for _, preview in previews
    ]
    telling = {tuple(way) for way in ways if any(changes for changes, _ in way)}
    if len(telling) < 2 and not any(is_complete for way in telling for _, is_complete in way):
        return []
    is_open = not all(is_complete for way in ways for _, is_complete in way)
    lines = [say(lang, "leads so far" if is_open else "leads", mark=_GOES_ON)]
    for (name, preview), way in zip(previews, ways, strict=True):
        texts = [changes or say(lang, "no move") if ends else f"{changes} {_GOES_ON}".strip() for changes, ends in way]
        more = [say(lang, "otherwise")] * (preview.has_more or len(texts) > _MOST_SHOWN)
        text = say(lang, "or by choice").join([*texts[:_MOST_SHOWN], *more])
        lines.append("    " + say(lang, "power", name=name, text=text))
    return lines


def _changes(now: Race, then: Race, lang: str) -> Iterator[str]:
    finish = now.program.variable_named("space").range.high
    for name, before, after in zip(racer_names(now, lang), entrants(now, False), entrants(then, False), strict=True):
        if before != after:
            where = "eliminated" if after.at is None else "finished" if after.at == finish else "on"
            asides = [phrase(lang, "tripped")] * after.tripped
            asides += [phrase(lang, "bronze", total=after.bronze)] * (after.bronze != before.bronze)
            yield f"{name} {phrase(lang, where, space=after.at)}" + (f" ({', '.join(asides)})" if asides else "")
