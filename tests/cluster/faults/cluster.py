"""The seven services with their traps, and the ways in which a test watches and harms them."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from castlist.episodes.status import State, run_status
from castlist.pipeline import PIPELINE
from castlist_core.errors import Outage
from castlist_core.topics import NAMES
from tests.cluster.faults.names import comparable, folded

_DEADLINE_SECONDS = 180  # only a fault waits this long, so it can suit the most loaded machine
_LINES_SHOWN = 8


def logged(replica, **fields):
    """A replica's log lines that have all the fields. Anything but JSON fails the test."""
    *whole, _ = replica.log.read_text().split("\n")
    return [line for line in map(json.loads, whole) if fields.items() <= line.items()]


class Cluster:
    def __init__(self, services, environment, bus, store, traps):
        self.bus, self.store = bus, store
        self.started = []
        """Every replica that there has been."""
        self._services, self._environment, self._traps = services, environment, traps
        self._service_of = {}

    def start(self, service, **settings):
        command = [sys.executable, "-m", "tests.cluster.faults.launcher", str(self._traps.folder)]
        variables = {f"CASTLIST_{name.upper()}": str(value) for name, value in settings.items()}
        replica = self._services.start(service, command=command, environment=variables)
        self.started.append(replica)
        self._service_of[replica.process.pid] = service
        return replica

    def running(self, service):
        alive = (replica for replica in self.started if replica.process.poll() is None)
        return [replica for replica in alive if self._service_of[replica.process.pid] == service]

    def stop(self, replica):
        replica.process.terminate()
        self.until("the replica has exited", lambda: replica.process.poll() is not None)
        assert replica.process.returncode == 0

    @contextmanager
    def without(self, service):
        """The service's usual replica is away, and any that is started meanwhile ends with the block."""
        self._stop_all(service)
        yield
        self._stop_all(service)
        self.start(service)

    def reset(self):
        """Back to one replica of each service, and no trap."""
        self._traps.release_all()
        for service in PIPELINE.services:
            for replica in self.running(service):
                self.thaw(replica)
            _, *spare = self.running(service) or [self.start(service)]
            for replica in spare:
                self.stop(replica)

    def freeze(self, replica):
        os.killpg(replica.process.pid, signal.SIGSTOP)

    def thaw(self, replica):
        os.killpg(replica.process.pid, signal.SIGCONT)

    def trap(self, service, point, episode, then=""):
        """Catch the first replica at the point whose subject has the episode, and after it `then`."""
        return self._traps.set(service, point, f"{episode.episode}.*{then}")

    def caught(self, trap):
        """Wait for a trap to spring, and say which replica stands in it."""
        group = os.getpgid(self.until(f"the trap {trap.path.suffix} has sprung", lambda: trap.caught))
        return next(replica for replica in reversed(self.started) if replica.process.pid == group)

    def until(self, expected, condition):
        deadline = time.monotonic() + _DEADLINE_SECONDS
        while time.monotonic() < deadline:
            with suppress(Outage):
                if answer := condition():
                    return answer
            time.sleep(0.1)
        pytest.fail(f"Waited in vain until {expected}.\n{self._last_lines()}", pytrace=False)

    def settle(self):
        """Wait until no service has any lag. They are asked in the order of the flow, so nothing slips by."""
        for service in PIPELINE.services:
            self.until(f"the {service} has no lag", lambda service=service: not self.lag(service))

    def lag(self, service):
        return sum(
            sum(self.bus.lag(queue.group, queue.topics).values()) for queue in PIPELINE.queues(service)
        )

    def status(self, episode, revision=None):
        return run_status(self.store, episode, revision)

    def messages(self, topic, episode):
        return [m for m in self.bus.backlog("onlooker", topic) if m.key.startswith(episode.path.encode())]

    def outcome(self, episode):
        """What a subscriber holds once all is quiet. The episode must then be whole, of one revision."""
        self.settle()
        status, events = self.status(episode), folded(self.messages(NAMES, episode))
        assert status.state is State.COMPLETE, f"{status}\n{self._last_lines()}"
        assert {event["revision"] for event in events.values()} == {status.revision}
        return comparable(events, episode)

    def castlist(self, *arguments, statuses=(0,)):
        """Run an operator's command, and return the lines that it prints."""
        command = [sys.executable, "-m", "castlist", *arguments]
        ran = subprocess.run(
            command,
            env=os.environ | self._environment,
            capture_output=True,
            text=True,
            timeout=_DEADLINE_SECONDS,
        )
        assert ran.returncode in statuses, ran.stderr
        return ran.stdout.splitlines()

    def _stop_all(self, service):
        for replica in self.running(service):
            self.stop(replica)

    def _last_lines(self):
        newest = {self._service_of[replica.process.pid]: replica for replica in self.started}
        shown = [r for r in self.started if r.process.poll() is None or r in newest.values()]
        return "\n".join(
            line
            for replica in shown
            for line in (
                f"--- {replica.log.name}, exit code {replica.process.poll()}",
                *replica.log.read_text().splitlines()[-_LINES_SHOWN:],
            )
        )
