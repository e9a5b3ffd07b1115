"""Talks to someone else's program, a line at a time. Whatever it does, this side neither hangs nor fills up."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
from typing import Literal

from oracle.engine.cases import Json
from oracle.language.errors import BadInput

LONGEST_LINE = 1 << 24

_SHOWN_ERRORS = 1500
_GRACE_SECONDS = 1
# What a shell exits with when it cannot run, or cannot find, a command.
_NOT_RUN = (126, 127)

FaultKind = Literal["hung", "died", "rubbish"]


class Fault(Exception):
    """No answer came. `printed` is the line that came instead, or else the end of its standard error."""

    def __init__(self, kind: FaultKind, detail: str, printed: str = "") -> None:
        super().__init__(detail)
        self.kind: FaultKind = kind
        self.detail, self.printed = detail, printed


class Command:
    """A shell command. It is started at the first case, and again after each `close`."""

    def __init__(self, line: str, timeout: float) -> None:
        self._line, self._timeout = line, timeout
        self._running: _Process | None = None
        self._has_answered = False

    def answer(self, case: Json) -> bytes:
        process = self._running = self._running or _Process(self._line)
        process.questions.put(json.dumps(case).encode() + b"\n")
        try:
            line = process.answers.get(timeout=self._timeout)
        except queue.Empty:
            raise Fault("hung", f"no answer in {self._timeout:g} s", process.last_errors()) from None
        if line:
            self._has_answered = True
            return line
        code, errors = process.exit_code(), process.last_errors()
        if code in _NOT_RUN and not self._has_answered:
            raise BadInput(f"the command `{self._line}` cannot be run: {errors}")
        if code is None:
            raise Fault("died", "it closed its standard output", errors)
        raise Fault("died", f"exit code {code}" if code >= 0 else f"signal {-code}", errors)

    def close(self) -> None:
        if self._running:
            self._running.end()
        self._running = None


class _Process:
    def __init__(self, line: str) -> None:
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(line, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        self.questions: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._errors = b""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        threading.Thread(target=self._converse, daemon=True).start()

    def _listen(self) -> None:
        """A talkative program would block if nobody read its standard error."""
        assert self._child.stderr
        with self._child.stderr as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self._errors = (self._errors + chunk)[-_SHOWN_ERRORS:]

    def _converse(self) -> None:
        """In a thread of its own, as both writing and reading can block. An empty line stands for the end."""
        pipe_in, pipe_out = self._child.stdin, self._child.stdout
        assert pipe_in and pipe_out
        with contextlib.suppress(OSError), pipe_out, pipe_in:
            while question := self.questions.get():
                # A program that has ended may still have printed something worth showing.
                with contextlib.suppress(OSError):
                    pipe_in.write(question)
                    pipe_in.flush()
                self.answers.put(pipe_out.readline(LONGEST_LINE))

    def exit_code(self) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._child.wait(_GRACE_SECONDS)
        return None

    def last_errors(self) -> str:
        if self._child.poll() is not None:
            self._listener.join(_GRACE_SECONDS)
        return self._errors.decode(errors="replace").strip()

    def end(self) -> None:
        """It gets the end of its input and a moment to leave. Then it goes, with all that it started."""
        self.questions.put(b"")
        try:
            self.exit_code()
        finally:
            if sys.platform == "win32":
                self._child.kill()
            else:
                with contextlib.suppress(OSError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
