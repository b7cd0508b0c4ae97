"""Talks to the command, which stays running so that what it has loaded stays loaded."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any, Callable


class Error(RuntimeError):
    """A measurement or an input failed. The message names the cause."""


class UsageError(Error, ValueError):
    """The request itself is wrong."""


def command() -> str:
    """The one that came with this package: within a wheel, or in the bin/ of an installation."""
    here = Path(__file__).resolve().parent
    for prefix in (here / "_prefix", here / "../../../.."):
        if os.access(prefix / "bin/tallygrind", os.X_OK):
            return str((prefix / "bin/tallygrind").resolve())
    raise Error(f"the tallygrind command is not installed with the package in {here}. Install "
                "both with pip, or put PREFIX/share/tallygrind/python on PYTHONPATH.")


def _settings() -> dict[str, str]:
    """The variables that the command heeds. It is started again when one changes."""
    return {name: value for name, value in os.environ.items()
            if name.endswith("PATH") or name.startswith(("TALLYGRIND_", "CUDA_", "TMPDIR"))}


class _Service:
    def __init__(self) -> None:
        self.settings = _settings()
        # In a session of its own, or a Ctrl-C that the script survives would end it.
        self.process = subprocess.Popen([command(), "--serve-python"], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, start_new_session=True)
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def exchange(self, message: object) -> Any:
        text = json.dumps(message, allow_nan=False)
        with contextlib.suppress(BrokenPipeError):
            self.requests.write(text.encode() + b"\n")
            self.requests.flush()
        line = self.replies.readline()
        if not line.endswith(b"\n"):
            raise Error(f"the tallygrind command ended, with status {self.process.wait()}.")
        return json.loads(line)

    def hang_up(self) -> None:
        """The command then stops whatever it has started, and ends."""
        with contextlib.suppress(BrokenPipeError):
            self.requests.close()
        self.replies.close()

    def close(self) -> None:
        self.hang_up()
        self.process.wait()


# There are several only if threads, or a callback, ask while another request goes on.
_idle: list[_Service] = []


def _take() -> _Service:
    with contextlib.suppress(IndexError):
        while True:
            service = _idle.pop()
            if service.settings == _settings() and service.process.poll() is None:
                return service
            service.close()
    return _Service()


def ask(operation: str, run_block: Callable[[int], int] | None = None, **request: object) -> Any:
    """`run_block` runs the statement so many times, and gives the nanoseconds that it took."""
    service = _take()
    try:
        reply = service.exchange(dict(request, operation=operation, folder=os.getcwd()))
        while run_block and "block" in reply:
            reply = service.exchange(run_block(reply["block"]))
    except BaseException:
        service.close()
        raise
    _idle.append(service)
    if "error" in reply:
        raise (UsageError if reply["is_usage"] else Error)(reply["error"])
    return reply["value"]


@atexit.register
def _close_all() -> None:
    while _idle:
        _idle.pop().close()


def _forget_all() -> None:
    while _idle:
        _idle.pop().hang_up()


os.register_at_fork(after_in_child=_forget_all)
