"""A long-running program with a log, and ports for it to listen on."""

import os
import random
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from deploy.native import LOOPBACK, ROOT, ClusterError

# Below the range of outgoing connections, one of which could take a port while its server restarts.
_PORTS = range(15_000, 32_768)
_unused_ports = iter(random.SystemRandom().sample(_PORTS, len(_PORTS)))


def free_port() -> int:
    """A loopback port on which nothing listens. No port is given twice."""
    for port in _unused_ports:
        with socket.socket() as probe, suppress(OSError):
            probe.bind((LOOPBACK, port))
            return port
    raise ClusterError("No port is free.")


class Daemon:
    """It leads a process group, so a terminal's Ctrl-C reaches only its owner, who ends things in order."""

    def __init__(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str],
        log: Path,
        grace_seconds: float = 30,
    ) -> None:
        self.log = log
        self._grace_seconds = grace_seconds
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                command,
                cwd=ROOT,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                process_group=0,
            )

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def wait_until(self, ready: Callable[[], bool], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while self.running and time.monotonic() < deadline:
            if ready():
                return
            time.sleep(0.1)
        what = f"was not ready in {seconds:g} s" if self.running else f"exited with {self.process.returncode}"
        tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-20:])
        raise ClusterError(f"{self.log.stem} {what}. The end of {self.log}:\n{tail}")

    def ask_to_stop(self) -> None:
        self._signal_group(signal.SIGCONT)  # a frozen process cannot answer
        self.process.terminate()

    def wait_or_kill(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(self._grace_seconds)
        self.kill()

    def stop(self) -> None:
        """As a container stops: SIGTERM to the first process, and after the grace period SIGKILL to all."""
        self.ask_to_stop()
        self.wait_or_kill()

    def kill(self) -> None:
        self._signal_group(signal.SIGKILL)
        self.process.wait()

    def _signal_group(self, number: signal.Signals) -> None:
        if self.running:  # once it has been reaped, its id may be a stranger's
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)
