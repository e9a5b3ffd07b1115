"""Words a syntax error for people who do not program."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from oracle.language import outline
from oracle.language.errors import respelt
from oracle.language.parser import Misaligned, RunOn, keywords, parse
from oracle.language.text import listed

_DESCRIPTIONS = {
    "WORD": "a word",
    "NUMBER": "a number",
    "KEY": "a short name such as `en`",
    "STRING": "a text in double quotes",
    "TITLE": "a name",
    "_NL": "the end of the line",
}
# Habits from prose and from programming: what stands at the mistake, a token that was expected, and the advice.
_HABITS = (
    (r'["“„”«](?!.*")', "STRING", 'this quotation mark is never closed; end the text with `"`, on the same line'),
    (r'"', "KEY", 'say which language this is in, as in `text en "…"`'),
    (r"\S", "STRING", 'a text goes in double quotes, as in `"…"`'),
    (r'"', "WORD", "only texts go in quotation marks; remove them, and write a card as `the card NAME`"),
    (r"(?<=s)' ", "WORD", "only one racer can own something; write `another racer's` or `a racer's`"),
    (r"(?<=\w)'\w", "WORD", "words are written in full, as in `I am` and `is not`"),
    (r"(?<=one |ody )else\b", "", "`else` belongs to an `if`; for all but me, write `the other racers`"),
    (r"(?<==)=", "WORD", "to compare, write a single `=`"),
    (r"(?<==)[<>]|(?<=<)>|[≤≥≠]", "WORD", "the signs that compare are `<`, `<=`, `>`, `>=`, `=` and `!=`"),
    (r"//|/\*", "", "a comment starts with `#`"),
    (r"[/÷]", "WORD", "to divide, write `divided by`"),
    (r"(?<=\d)[.,]\d", "WORD", "numbers are whole; round this one, or multiply and use `divided by`"),
    (r"%", "WORD", "there are no percentages; for a chance, use `roll` or `draw`"),
    (r"&", "WORD", "write `and` between conditions, and give each effect a line of its own"),
    (r"[][{}]", "WORD", "only round brackets group words; write `(` and `)`"),
    (r"\)", "", "this bracket closes nothing; remove it, or add a `(`"),
    (r"[.;!,] *$", "_NL", "a line ends without punctuation; remove this"),
    (r"[.;,] *$|then *$", "COLON", "a line that opens a block ends with a `:`; write that here"),
    (r"(and|then)\b|[;,]", "_NL", "give each effect a line of its own"),
    (r"(?<=\")\w", "_NL", 'a quotation mark inside a text ends it; write `\\"` or a curly one'),
    (r"\d+ times?\b", "ONCE", "a limit is written `once per race`, `twice per turn` or `at most 3 times per race`"),
    (r"=", "TO", "write `to` in place of `=`"),
    (r"=", "BE", "write `be` in place of `=`"),
    (r"=", "_NL", "to change a value, write `set … to …`"),
    (r"and\b", "COLON", "a trigger is one event; put a condition after `, if`, or join events with `or`"),
    (r"if\b", "COMMA", "a comma goes before `if`"),
    (r"(if|unless)\b", "_NL", "a condition comes before its effect, as in `if …: EFFECT`"),
    (r"unless\b", "IF", "write `if not` in place of `unless`"),
    (r"\w", "ONCE", "a `:` goes before the effect; after a comma comes `if …`, or a limit such as `once per turn`"),
    (r"(else|otherwise)\b", "", "this belongs to no `if` or `may:`; line it up with one, right after its block"),
    (r"[•*-] ", "WHEN", "a line starts without a bullet; remove it"),
    (r"if\b", "WHEN", "a power starts with a trigger; write `when EVENT, if CONDITION:`"),
    (r"(whenever|every time|each time)\b", "WHEN", "a trigger ends with a `:`, as in `when …: EFFECT`"),
    (r"`", "CARD", "remove the ``` lines around the rules"),
    (r"\{\\rtf", "CARD", "this file was saved as rich text; save it as plain text"),
)
# What each declaration looks like, for a line that ends too soon.
_FORMS = {
    "remember": "remember my count: 0 to 3",
    "variable": "variable the pot: 0 to 9",
    "let": "let NAME be VALUE",
    "set": "set VARIABLE to VALUE",
    "choose": "choose NAME from GROUP",
    "draw": "draw NAME from 1 to 6",
    "roll": "roll NAME",
    "mark": "mark arrow +3 on 7",
    "card": "card NAME",
}


@dataclass(frozen=True)
class Slip:
    """Lines and columns count from 0."""

    line: int
    column: int
    width: int
    message: str
    # What is wrong: the line's words, its indent, or that no block follows it.
    fault: Literal["words", "indent", "no block"] = "words"
    # What probably belongs in place of the stretch.
    meant: str | None = None


def first_slip(lines: list[str]) -> Slip | None:
    try:
        parse("\n".join(lines))
    except UnexpectedInput as error:
        return _explain(lines, error)
    return None


def _explain(lines: list[str], error: UnexpectedInput) -> Slip:
    at, column = min(max(error.line, 1), len(lines)) - 1, max(error.column, 1) - 1
    if isinstance(error, Misaligned):
        return _of_indent(lines, at, "this line's indent matches no line above it; line it up with one of them")
    if isinstance(error, RunOn):
        alike = {each.upper() for each in outline.MEMBERS} if error.keyword.lower() in outline.MEMBERS else set()
        return _out_of_place(lines, at, column, {error.keyword} | alike)
    if isinstance(error, UnexpectedToken):
        found, expected = error.token.type, set(error.accepts or error.expected)
    else:
        assert isinstance(error, UnexpectedCharacters)
        found, expected = "", set(error.allowed or ())
    if found == "_INDENT":
        assert isinstance(error, UnexpectedToken)
        return _indented_too_far(lines, (error.token.end_line or 1) - 1)
    if expected == {"_INDENT"}:
        at = outline.above(lines, at + (found in ("_DEDENT", "$END")))
        last = len(outline.code(lines[at])) - 1
        return Slip(at, last, 1, "the lines that belong to this one must follow it, indented further", "no block")
    span, is_closed = outline.statement_around(lines, at)
    if not is_closed and (span[0] < at or found in ("$END", "_DEDENT", "COLON")):
        return Slip(span[0], len(outline.code(lines[span[0]])), 1, "a bracket is left open; a `)` should follow")
    if found in ("_NL", "_DEDENT", "$END"):
        return _cut_short(lines, at, expected)
    return _out_of_place(lines, at, column, expected)


def _of_indent(lines: list[str], at: int, message: str) -> Slip:
    if outline.first_word(lines[at]) in ("card", "rule", "import") and outline.indent(lines[at]):
        message = f"`{outline.first_word(lines[at])}` starts at the left margin; remove the spaces before it"
    return Slip(at, outline.indent(lines[at]), 1, message, "indent")


def _indented_too_far(lines: list[str], at: int) -> Slip:
    before = lines[outline.above(lines, at)]
    if ":" in outline.code(before) and outline.first_word(lines[at]) not in outline.MEMBERS:
        message = "the line above has its one effect after the `:`; for several, move that effect to a line of its own"
        return _of_indent(lines, at, message)
    return _of_indent(lines, at, "this line is indented further than the one above, which opens no block; line them up")


def _cut_short(lines: list[str], at: int, expected: set[str]) -> Slip:
    end, word = len(outline.code(lines[at])), outline.first_word(lines[at])
    opener = word if word in _FORMS else outline.first_word(outline.code(lines[at]).rpartition(":")[2])
    if opener in _FORMS:
        return Slip(at, end, 0, f"the line ends too soon; write it as in `{_FORMS[opener]}`")
    if "COLON" not in expected:
        return Slip(at, end, 0, f"the line ends too soon; {_describe(expected)} should follow")
    if word in (*outline.CLAUSES, "if") and not outline.run_from(lines, at + 1, outline.indent(lines[at]) + 1):
        return Slip(at, end, 0, f"this line has no `:`; write it as `{word} …: EFFECT`")
    return Slip(at, end, 0, "the line ends too soon; a `:` should follow", meant=":")


def _out_of_place(lines: list[str], at: int, column: int, expected: set[str]) -> Slip:
    line = outline.code(lines[at])
    match = re.match(r"\w+|\S", line[column:])
    found = match[0] if match else lines[at][column : column + 1]
    word, is_first = found.lower(), column == outline.indent(line)
    if is_first and word in ("card", "rule", "import") and column:
        return _of_indent(lines, at, "")
    if not column and word in outline.MEMBERS:
        return _of_indent(lines, at, "this belongs to a card; indent it under a line such as `card NAME`")
    is_nested = ("LET" in expected and is_first) or (found == ":" and "_NL" in expected and line.count(":") == 1)
    if is_nested and outline.first_word(line) in outline.MEMBERS:
        return _of_indent(lines, at, "this line is inside another's block; line it up with the card's other triggers")
    if found == ":" and outline.first_word(line) in ("elif", "unless", "while", "repeat", "for") and "_NL" in expected:
        advice = "a block opens with `if`, `else if`, `else`, `may` or `for each NAME in GROUP`; use one of them"
        return Slip(at, outline.indent(line), len(outline.first_word(line)), advice)
    if found == ":" and expected & {"KEY", "STRING"}:
        return Slip(at, column, 1, 'a label has no colon; write it as in `text en "…"`')
    if not column:
        # The parser has not yet closed the block above.
        expected = {item.upper() for item in outline.ITEMS}
    guess = respelt(found, keywords(expected))
    if not guess or word == "whenever":
        for habit, wanted, advice in _HABITS:
            if (not wanted or wanted in expected) and re.compile(habit, re.IGNORECASE).match(line, column):
                return Slip(at, column, len(found), advice)
    if guess:
        return Slip(at, column, len(found), f"`{found}` cannot stand here; did you mean `{guess}`?", meant=guess)
    if "WHEN" in expected:
        advice = "cannot start a line here; an effect goes under a trigger, as in `when …:`"
    elif "CARD" in expected:
        advice = "cannot start a line here; begin with `card NAME`, indent the rest, and put `#` before a remark"
    elif not found.isalnum() and "WORD" in expected:
        advice = "has no use here; remove it"
    else:
        advice = f"cannot stand here; write {_describe(expected)}"
    return Slip(at, column, len(found), f"`{found}` {advice}")


def _describe(terminals: set[str]) -> str:
    described = [text for name, text in _DESCRIPTIONS.items() if name in terminals]
    options = described + [f"`{keyword}`" for keyword in keywords(terminals)]
    return listed(described if "WORD" in terminals and len(options) > 8 else options, "or") or "something else"
