"""How many cores there are, giving a process only what is left over, and telling that from a hang."""

import os
from contextlib import suppress

import psutil

_LOWEST = 19  # of nice


def cores() -> int:
    """Those that this process may use, by its affinity and its cgroup's quota."""
    from joblib import cpu_count  # slow to import, and few processes ask

    return int(cpu_count())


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
    """Adds up a process's time, less that in which it waits for a core. That is known only on Linux."""

    def __init__(self, pid: int) -> None:
        self.seconds = 0.0
        self._process = psutil.Process(pid)
        self._cpu_seconds: float | None = None

    def advance(self, seconds: float) -> None:
        """Call when that much time has passed."""
        with suppress(psutil.Error):  # a process or a thread has just ended
            family = [self._process, *self._process.children(recursive=True)]
            if any(
                psutil.Process(own.id).status() == psutil.STATUS_RUNNING
                for p in family
                for own in p.threads()
            ):
                before, self._cpu_seconds = self._cpu_seconds, sum(sum(p.cpu_times()[:2]) for p in family)
                worked = 0.0 if before is None else self._cpu_seconds - before
                seconds = min(max(worked, 0.0), seconds)  # a process that ends takes its time with it
        self.seconds += seconds
