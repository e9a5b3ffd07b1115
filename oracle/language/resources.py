"""Where the grammar and the built-in games are, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE.parent if (_PACKAGE.parent / "grammar" / "rules.lark").is_file() else _PACKAGE / "_data"

GRAMMAR = _ROOT / "grammar" / "rules.lark"
RULES = _ROOT / "rules"
DEFAULT_GAME = "magical-athlete"
GAME_FILE = "game.rules"
# The game above the turn, which every game gets.
SERIES = RULES / "series"
