import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from castlist_core.processor import Stopwatch, give_way

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

# Each says when it has begun.
ASLEEP = "echo; read _"
BUSY = "echo; while :; do :; done"


@contextmanager
def on_one_core(script):
    with subprocess.Popen(["sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            os.sched_setaffinity(process.pid, [min(os.sched_getaffinity(0))])
            yield process.pid
        finally:
            process.kill()


def counted(pid, ticks):
    """The seconds that a stopwatch makes of so many twentieths of one."""
    stopwatch = Stopwatch(pid)
    for _ in range(ticks):
        time.sleep(0.05)
        stopwatch.advance(0.05)
    return stopwatch.seconds


def test_the_time_of_a_process_that_is_blocked_counts():
    with on_one_core(ASLEEP) as pid:
        while not counted(pid, 1):  # it has yet to fall asleep
            pass
        assert counted(pid, 4) == pytest.approx(0.2)


def test_the_time_of_a_process_that_spins_counts():
    with on_one_core(BUSY) as pid:
        assert any(counted(pid, 2) for _ in range(600))


def test_the_time_in_which_a_process_gives_way_does_not_count():
    with on_one_core(BUSY) as starved, on_one_core(BUSY):
        give_way(starved)
        assert os.getpriority(os.PRIO_PROCESS, starved) == 19
        assert counted(starved, 10) < 0.1
