import io
import sys

import pytest

from tests.support import oracle


@pytest.fixture
def typing(monkeypatch, tmp_path):
    """Runs `play` in an empty folder, with these lines typed."""
    monkeypatch.chdir(tmp_path)

    def run(lines, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return oracle("play", *arguments)

    return run
