"""What tests share: loading a snippet of rules, playing a case, running the command."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from oracle.cli.main import main
from oracle.engine.cases import parse_case
from oracle.engine.outcome import play
from oracle.language.loader import load

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "rules" / "examples"
COOKBOOK = ROOT / "rules" / "cookbook"
EDITIONS = ("fr", "2025", "2026")


@cache
def game(snippet="", edition=None):
    """The default game, with the cards and rules of the snippet."""
    if not snippet:
        return load(edition=edition)
    with tempfile.TemporaryDirectory() as folder:
        return load(edition=edition, extra=[write(Path(folder) / "card.rules", snippet)])


def write(path, text):
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def powerless(rules):
    """The same cards and rules, with clauses that never apply."""
    return re.sub(r"(?m)^(  (?:when|at|before|after|instead|modify) .*):$", r"\1, if no:", rules)


def outcome(program, racers, **case):
    """Plays a case whose racers are given as `{card: space}`."""
    return play(program, parse_case({"racers": [{"card": card, "at": at} for card, at in racers.items()]} | case))


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def oracle(*arguments):
    """Runs the command in this process. A crash comes out as an exception, and so fails the test."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as leaving:
            code = leaving.code or 0
    return Run(code, out.getvalue(), err.getvalue())


def started(*arguments, before="", env=None, **options):
    """Starts the command in a process of its own, after the Python in `before`."""
    # As for an installed command, the current folder is not on the path.
    script = f"import sys\ndel sys.path[0]\n{before}\nfrom oracle.cli.launch import launch\nlaunch()"
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | (env or {})
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL} | options
    return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], env=environment, **options)


def finished(*arguments, **options):
    with started(*arguments, **options) as process:
        try:
            out, err = process.communicate(timeout=300)
        finally:
            process.kill()
    return Run(process.returncode, (out or b"").decode(), (err or b"").decode())
