"""A game of three cards, whose book is quick to build, and ways to read what was built."""

import json
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from pypdf import PdfReader

from tests.support import oracle, write

GAME = """
    import "race"
    import "cards"

    game Sack Race
      name fr "Course en sac"
      text en "Hop to the line."
      text fr "Sautez jusqu'à la ligne."
      seats 2 to 3

    rule 1.1 "The lawn"
      name fr "La pelouse"
      text en "The lawn is 8 long."
      text fr "La pelouse fait 8 cases."
      basis assumed
      define the finish line: 8
      define gold: 2
      define silver: 1
      define the bronze supply: 9
      policy die: 1 to 2
      policy first: the active racer
      policy board first: no
      policy latched: no
      policy skip repeats: yes

    track lawn
      name fr "Gazon"
      text en "Flat."
      text fr "Tout plat."
"""
CARDS = {
    "rake": """
        card Rake
          name fr "Râteau"
          text en "Whoever passes me trips."
          text fr "Qui me dépasse trébuche."
          when a racer passes me: trip that racer
    """,
    "frog": """
        card Frog
          name fr "Grenouille"
          text en "My main move is +1."
          text fr "Mon déplacement principal gagne 1."
          modify my main move: +1
    """,
    "mole": """
        card Mole
          name fr "Taupe"
          text en "Once a race I may move 2."
          text fr "Une fois par course, je peux avancer de 2."
          at the start of my turn, once per race: may move me 2
    """,
}
CASE = {
    "id": "over-the-rake",
    "why": "Frog hops too far.",
    "racers": [{"card": "Frog", "at": 0}, {"card": "Rake", "at": 1}],
    "dice": [1],
    "expect": {"at": {"Frog": 2}, "tripped": ["Frog"]},
}
ODD_NAME = "<script>alert(1)</script> `a` *b* $c$"
ODD_TEXT = "<script>alert(2)</script> `tick` *star* #hash $cash$ _under_ |bar| @at &amp;"
ODD_CARD = f'card {ODD_NAME}\n  text en "{ODD_TEXT}"\n  note en "Note: {ODD_TEXT}"\n  modify my main move: +2\n'


def sack_race(folder):
    for name in ("cards", "cases"):
        (folder / name).mkdir(parents=True)
    write(folder / "game.rules", GAME)
    for name, text in CARDS.items():
        write(folder / "cards" / f"{name}.rules", text)
    write(folder / "cases" / "cases.json", json.dumps([CASE]))
    return folder


def with_four_real_cards(folder):
    """In place of its own, which keeps the verifier's work small."""
    game = sack_race(folder) / "game.rules"
    imports = (f'import "magical-athlete/cards/{name}"' for name in ("gunk", "coach", "suckerfish", "banana"))
    edit(game, 'import "cards"', "\n".join(imports))
    (folder / "cases" / "cases.json").unlink()
    return folder


def draft(out, *options):
    return oracle("book", "--out", out, "--no-proofs", *options)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.addresses, self._words = [], [], []
        self.html = path.read_text(encoding="utf-8")
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.ids += [value for name, value in attributes if name == "id"]
        self.addresses += [value for name, value in attributes if name in ("href", "src", "action")]

    def handle_data(self, data):
        self._words.append(data)


def broken_links(folder):
    """A link must lead to a file of the book, and to an id or a what-if position there."""
    pages = {path.resolve(): Page(path) for path in folder.rglob("*.html")}
    broken = [f"{path.name}: an id stands twice" for path, page in pages.items() if len(set(page.ids)) < len(page.ids)]
    for path, page in pages.items():
        for address in set(page.addresses) - {"data:,"}:
            parts = urlsplit(address)
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            anchor = unquote(parts.fragment)
            is_position = target.name == "what-if.html" and anchor.startswith("{")
            if parts.scheme or not target.is_file() or (anchor and not is_position and anchor not in pages[target].ids):
                broken.append(f"{path.name}: {address}")
    return broken


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def with_a_twist(folder):
    """An expansion whose twist changes how the game's own case ends."""
    folder.mkdir()
    twist = 'twist Tailwind\n  text en "Every main move is +1 <b>."\n  modify a racer\'s main move: +1\n'
    write(
        folder / "twists.rules",
        twist + 'rule "Tolls"\n  text en "5 pays 1."\n  when a racer stops on 5: that racer takes 1 bronze\n',
    )
    return folder
