"""Colours the formal text of rules."""

from __future__ import annotations

import re
from typing import ClassVar

from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text

from oracle.language.resources import GRAMMAR

# Most keywords are everyday words too, and are keywords only where a line or a block begins.
_OPENING = sorted(set(re.findall(r'(?:[:|]\s*|\] )"([a-z]+)"i', GRAMMAR.read_text(encoding="utf-8"))))
_JOINING = ("if", "then", "else", "and", "or", "not", "where", "may")


class RulesLexer(RegexLexer):
    name = "Rules"
    flags = re.IGNORECASE | re.MULTILINE
    tokens: ClassVar = {
        "root": [
            (r"#.*", Comment),
            (r'"(?:[^"\\\n]|\\.)*"', String),
            (r"^(card|game|track|edition|reading)( [^\n#]*)", bygroups(Keyword, Name.Class)),
            (rf"(^ *|(?<=:) +)({'|'.join(_OPENING)})\b", bygroups(Text, Keyword)),
            (words(_JOINING, suffix=r"\b"), Keyword),
            (r"(\()([\w ]+)(: )([^()\n]+)(\))", bygroups(Operator, Name.Variable, Operator, Name.Builtin, Operator)),
            (r"\d+(?:\.\d+)*", Number),
            (r"[-+*=<>!:(),]", Operator),
            (r"\w+|\n|.", Text),
        ]
    }
