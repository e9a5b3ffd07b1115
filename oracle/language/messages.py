"""A sentence that keeps what it was made from, so that a catalogue can say it in another language."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce

# A plain text is a name or a quotation.
Argument = str | int


class Message(str):
    """It is its English text. Its template is its id in the catalogues."""

    template: str
    arguments: Mapping[str, Argument]

    def __new__(cls, template: str, arguments: Mapping[str, Argument]) -> Message:
        shown = {name: f"{value:,}" if isinstance(value, int) else value for name, value in arguments.items()}
        message = super().__new__(cls, template.format_map(shown))
        message.template, message.arguments = template, arguments
        return message

    def __reduce__(self) -> tuple[type[Message], tuple[str, Mapping[str, Argument]]]:
        return Message, (self.template, self.arguments)


def say(template: str, /, **arguments: Argument) -> Message:
    """The template must stand in the call, where the test of the catalogues finds it."""
    return Message(template, arguments)


def of_the_game(text: str, who: str | None = None) -> Message:
    """Words of a rules file, which the game translates itself."""
    template = text.replace("{", "{{").replace("}", "}}")
    return Message(template, {}) if who is None else Message("{who} " + template, {"who": who})


def joined(parts: Iterable[str]) -> str:
    """With commas. Empty parts are left out."""
    given = list(filter(None, parts))
    return reduce(lambda first, second: say("{first}, {second}", first=first, second=second), given) if given else ""


def listing(items: Iterable[str]) -> str:
    *firsts, last = list(items) or [""]
    return say("{first} and {last}", first=joined(firsts), last=last) if firsts else last
