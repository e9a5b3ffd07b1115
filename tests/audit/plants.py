"""Plants one defect in a printed card. Most show only in some races, as a real one would."""

import re

from tests.support import ROOT

CARDS = sorted((ROOT / "rules" / "magical-athlete" / "cards").glob("*.rules"))
HEADING = re.compile(r"(?m)^(  (?:when|at|before|after|instead|modify) [^:\n]*?)(, if [^,:\n]*)?((?:, [^:\n]*)?):(.*)$")
# A clause that fires often, with its lines below it.
BUSY = re.compile(
    r"(?m)^  (?:when|at the end|at the start of my turn|modify|instead)(?![^:\n]*(?:wins|copying))[^:\n]*:\n"
)


def _added(*lines):
    return lambda text: text + "".join(f"  {line}\n" for line in lines)


def _in_a_clause(memory, *lines):
    def planted(text):
        if not (clause := BUSY.search(text)):
            return None
        return (
            text[: clause.start()]
            + memory
            + clause[0]
            + "".join(f"    {line}\n" for line in lines)
            + text[clause.end() :]
        )

    return planted


def _unmeetable(text):
    def narrowed(heading):
        condition = f", if ({heading[2].removeprefix(', if ')}) and" if heading[2] else ", if"
        return f"{heading[1]}{condition} the race number is 0{heading[3]}:{heading[4]}"

    return HEADING.sub(narrowed, text, count=1)


def _misprinted(text):
    """A number of the rule is not the text's any more, or an option has become a duty."""
    printed, clause = re.search(r'text en "(.*)"', text)[1], HEADING.search(text)
    before, rule = text[: clause.start()], text[clause.start() :]
    for number in re.findall(r"\b[2-6]\b", printed):
        if (changed := re.sub(rf'(?m)^([^"#\n]*)\b{number}\b', r"\g<1>7", rule, count=1)) != rule:
            return before + changed
    return before + re.sub(r"(?m)^( +)may (?=\w)", r"\1", rule) if " may " in printed else None


PLANTS = {
    "loop": _added(
        "when I stop, if my bronze is at least 2 and my space is within 1 of 20 and my space is not 21:",
        "  warp me to (if my space is 19 then 20 else 19)",
    ),
    "stall": _added("instead of a racer crossing the line, if the race number is 4: do nothing"),
    "order": _added("modify the main move of another racer, if my bronze is at least 1: multiply by 2"),
    "promise": _added(
        'promise "I never stop on 22 in the third race.":',
        "  when I stop, if the race number is 3: expect the spot is not 22",
    ),
    "warp": _added("after my main move, if my bronze is at least 4: warp me to my space + 3"),
    "conflict": _added("instead of another racer crossing the line, if the distance is 6: warp that racer to Start"),
    "balance": _added("at the start of my turn: take 3 bronze"),
    "range": _in_a_clause("  remember my count: 0 to 1\n", "add 1 to my count"),
    "empty-choice": _in_a_clause(
        "", "choose debtor from the racers where their bronze is less than 3", "fine debtor 1 bronze", "stand me up"
    ),
    "dead-rule": _unmeetable,
    "wording": _misprinted,
}


def planted(kind, card):
    """None if the card cannot take that defect."""
    text = card.read_text(encoding="utf-8")
    changed = PLANTS[kind](text)
    return changed if changed != text else None
