import signal
import subprocess
import sys
import threading
import time

import pytest

from castlist.app.cluster.serve import _run_together

INTERRUPTED_IMPORT = """
import runpy, signal, sys

class Interrupting:
    def find_spec(self, name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupting())
runpy.run_module("castlist", run_name="__main__")
"""


class SignalledWorker:
    """Its own thread gets the signal, as any may when a stopped process continues."""

    def __init__(self):
        self.stopping = threading.Event()

    def run(self):
        time.sleep(0.1)  # for the main thread to block
        signal.pthread_kill(threading.get_ident(), signal.SIGTERM)
        self.was_stopped = self.stopping.wait(10)

    def stop(self, *_):
        self.stopping.set()


def test_a_replica_stops_whichever_thread_gets_the_signal():
    worker = SignalledWorker()
    before = signal.signal(signal.SIGTERM, worker.stop)
    try:
        _run_together([worker])
    finally:
        signal.signal(signal.SIGTERM, before)
    assert worker.was_stopped


@pytest.mark.parametrize("module", ["typer", "castlist.cli.name"])
def test_ctrl_c_at_start_up_prints_nothing(module):
    program = INTERRUPTED_IMPORT.format(module=module)
    ended = subprocess.run([sys.executable, "-c", program, "name"], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.strip()) == (130, "")
