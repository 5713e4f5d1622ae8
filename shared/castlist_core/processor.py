"""Giving a process only the processor time that is left over, and telling starvation from a hang."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_LOWEST = 19  # of nice
# Places in /proc/PID/task/TID/stat, counted from after the command's name: see proc_pid_stat(5).
_STATE, _USER_TICKS, _SYSTEM_TICKS = 0, 11, 12


def give_way(pid: int) -> None:
    """The threads and processes that it starts from now on inherit this. It needs no privilege."""
    os.setpriority(os.PRIO_PROCESS, pid, _LOWEST)
    if hasattr(os, "SCHED_IDLE"):
        # A fifth of the weight of nice 19, and a core that runs only such work counts as free.
        with suppress(OSError):  # some sandboxes have no such policy
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))


def is_giving_way() -> bool:
    """Whether this process may wait long for a core, so that a limit in wall time would mean nothing."""
    return os.getpriority(os.PRIO_PROCESS, 0) >= _LOWEST


class Stopwatch:
    """Adds up a process's time, less that in which it waits for a core. Without /proc, all of it counts."""

    def __init__(self, pid: int) -> None:
        self.seconds = 0.0
        self._pid = pid
        self._cpu_seconds: float | None = None

    def advance(self, seconds: float) -> None:
        """Call when that much time has passed."""
        threads = list(_threads(self._pid))
        if any(thread[_STATE] == b"R" for thread in threads):
            ticks = sum(int(thread[_USER_TICKS]) + int(thread[_SYSTEM_TICKS]) for thread in threads)
            before, self._cpu_seconds = self._cpu_seconds, ticks / os.sysconf("SC_CLK_TCK")
            worked = 0.0 if before is None else self._cpu_seconds - before
            seconds = min(max(worked, 0.0), seconds)  # a thread that ends takes its time with it
        self.seconds += seconds


def _threads(pid: int) -> Iterator[list[bytes]]:
    """Of the process and its descendants, any of which may end meanwhile."""
    for thread in _tasks(pid):
        with suppress(OSError):
            yield (thread / "stat").read_bytes().rpartition(b")")[2].split()
            for child in (thread / "children").read_text().split():
                yield from _threads(int(child))


def _tasks(pid: int) -> list[Path]:
    try:
        return list(Path(f"/proc/{pid}/task").iterdir())
    except OSError:
        return []
