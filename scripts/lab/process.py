"""Child processes, ports and waiting."""

from __future__ import annotations

import os
import random
import shlex
import socket
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self, TypeVar

T = TypeVar("T")

# Each pytest-xdist worker has ports of its own, so that none takes one that another's restart has freed.
_PORTS = range(
    15000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")),
    32000,
    int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")),
)
_ports_given: set[int] = set()


class LabError(RuntimeError):
    pass


def free_port() -> int:
    """A port below the kernel's ephemeral range, so no outgoing connection takes it during a restart."""
    while True:
        port = random.SystemRandom().choice(_PORTS)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def wait_until(what: str, probe: Callable[[], T | None], seconds: float = 60) -> T:
    """The first true value that `probe` returns. A failed connection counts as "not yet"."""
    deadline = time.monotonic() + seconds
    pause = 0.02
    while True:
        try:
            if result := probe():
                return result
            last = repr(result)
        except OSError as error:
            last = str(error)
        if time.monotonic() > deadline:
            raise LabError(f"waited {seconds:g} s for {what}; last saw {last}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.5)


def run(
    *command: str | Path,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    check: bool = True,
) -> subprocess.CompletedProcess[str]:
    """Runs a command to its end. With `check`, a failure raises and shows its standard error."""
    done = subprocess.run(command, input=stdin, env=env, cwd=cwd, text=True, capture_output=True, timeout=180)
    if check and done.returncode != 0:
        raise LabError(f"{shlex.join(map(str, command))} exited with {done.returncode}:\n{done.stderr}")
    return done


class Process:
    """A server that starts at once, writes its output to `log`, and can be stopped and started again."""

    def __init__(self, *command: str | Path, log: Path, env: Mapping[str, str] | None = None) -> None:
        self.command = [str(word) for word in command]
        self.name = Path(self.command[0]).name
        self.log = log
        self._env = env
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            try:
                self.child = subprocess.Popen(
                    self.command, env=self._env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
                )
            except FileNotFoundError:
                raise LabError(f"cannot find {self.command[0]}") from None

    def stop(self, grace: float = 0) -> int:
        """Gives it `grace` seconds after SIGTERM, then kills it. Returns its exit status."""
        if grace > 0:
            self.child.terminate()
        try:
            return self.child.wait(grace)
        except subprocess.TimeoutExpired:
            self.child.kill()
            return self.child.wait()

    def output(self) -> str:
        """What it has written since it last started."""
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def wait_until(self, what: str, probe: Callable[[], T | None], seconds: float = 120) -> T:
        """As `wait_until`, but gives up when the process ends, and shows the end of its log."""

        def while_running() -> T | None:
            if self.child.poll() is not None:
                raise LabError(f"{self.name} exited with {self.child.returncode}")
            return probe()

        try:
            return wait_until(what, while_running, seconds)
        except LabError as error:
            raise LabError(f"{error}\n{self.output()[-3000:]}") from None

    def wait_for_output(self, text: str, seconds: float = 120) -> None:
        self.wait_until(f"{self.name} to say {text!r}", lambda: text in self.output(), seconds)
