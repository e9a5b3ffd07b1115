"""Tab is pressed in a real shell."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, oracle, write

pexpect = pytest.importorskip("pexpect")

# What is typed before Tab, and the words that the command then gets.
LINES = {
    "che": ["check"],
    "new card X --like dice-p": ["new", "card", "X", "--like", "dice-pool"],
    "check my-c": ["check", "my-cards.rules"],
    "check --cards hare,baba": ["check", "--cards", "hare,baba-yaga"],
    "cards --with my-cards.rules odd": ["cards", "--with", "my-cards.rules", "odd-touch-x-it-s"],
    "ask --reading negative-move=b": ["ask", "--reading", "negative-move=backwards"],
}
SHELLS = {
    "bash": (["--norc", "--noprofile"], 'eval "$(oracle completion bash)"'),
    "zsh": (["-f"], 'autoload -Uz compinit; compinit -u -D; eval "$(oracle completion zsh)"'),
}


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """Its `oracle` is the real one for completion, and otherwise prints the words that it was given."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "my-cards.rules", 'card Odd $(touch x) `it\'s`\n  text en "No power."\n')
    (tmp_path / "bin").mkdir()
    script = f"""
        #!/bin/sh
        if [ -n "$_ORACLE_COMPLETE" ] || [ "$1" = completion ]; then exec "{sys.executable}" -m oracle "$@"; fi
        printf 'GOT'; printf ' <%s>' "$@"; echo ' END'
    """
    write(tmp_path / "bin" / "oracle", script.rstrip() + "\n").chmod(0o755)
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "PYTHONPATH": str(ROOT), "HOME": str(tmp_path), "TERM": "dumb"}


def require(shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")


@pytest.mark.slow
@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, environment, tmp_path):
    require(shell)
    options, set_up = SHELLS[shell]
    terminal = pexpect.spawn(shell, options, env=environment, encoding="utf-8", timeout=120, dimensions=(24, 200))
    try:
        terminal.sendline(f"{set_up}; oracle ready")
        terminal.expect("<ready> END")
        for typed, words in LINES.items():
            terminal.sendline(f"oracle {typed}\t")
            terminal.expect("GOT(.*) END")
            assert terminal.match[1] == "".join(f" <{word}>" for word in words)
    finally:
        terminal.close(force=True)
    assert not (tmp_path / "x").exists()


@pytest.mark.slow
def test_fish_completes(environment):
    require("fish")
    script = "oracle completion fish | source; for line in $argv; complete --do-complete $line; end"
    command = ["fish", "--no-config", "-c", script, *(f"oracle {typed}" for typed in LINES)]
    offers = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert [line.split("\t")[0] for line in offers.splitlines()] == [words[-1] for words in LINES.values()]


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        ("check --edition ", "2025 2026 fr"),
        ("check --edition = 202", "2025 2026"),
        ("check --reading negative-move =", "backwards zero"),
        ("check --track w", "wild"),
        ("simulate --cards sis", "sisyphus"),
        ("ask --why sis", "sisyphus"),
        ("book --format p", "pdf"),
        ("cards --lang f", "fr"),
        ("test --game mag", "magical-athlete"),
        ("cards --game nowhere s", ""),
        ("check --wat", "--watch"),
    ],
)
def test_what_is_offered(words, offers, monkeypatch):
    monkeypatch.setenv("_ORACLE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"oracle {words}".replace(" ", "\n"))
    monkeypatch.setenv("COMP_CWORD", str(words.count(" ") + 1))
    assert oracle().out.split() == offers.split()


def test_an_unknown_shell_is_refused():
    assert "use one of `bash`, `zsh`, `fish`" in oracle("completion", "powershell").err
