import os
import signal
import threading
import time
from contextlib import contextmanager

import msgpack
import pytest

from castlist.app.local.bus import LocalBus
from castlist.pipeline import PIPELINE
from castlist_core.bus import Message
from castlist_core.events import SegmentCut, read_event
from castlist_core.records.runs import Input, Inputs, Run, Segment
from castlist_core.settings import Pack, Priority
from castlist_core.stage import Stage
from castlist_core.worker import child
from castlist_core.worker.loop import Observer, RetryPolicy, Worker
from tests.core import handlers

STAGE = Stage("face-tracker", (SegmentCut,), handlers.load)


def segment_cut(steps, priority=Priority.NORMAL):
    video = Input(key="inputs/v", name="v", identity="i")
    inputs = Inputs(video=video, pack=Pack.BASIC, picture="p", meta={"steps": steps})
    run = Run(episode="one", revision=1, submission="s", inputs=inputs, priority=priority)
    return Message.of(SegmentCut(run=run, segment=Segment(index=4, start=80, end=100)))


@contextmanager
def working(bus, store, silence_seconds=30, priority=Priority.NORMAL, **retries):
    chosen = RetryPolicy(2, silence_seconds, outage_seconds=0, **retries)
    worker = Worker("test", [STAGE], bus, store, Observer(), chosen, priority)
    thread = threading.Thread(target=worker.run)
    thread.start()
    try:
        yield
    finally:
        worker.stop()
        thread.join()


def drained(bus, topics):
    """Wait until every message of these topics has been acknowledged."""
    with bus._changed:
        return bus._changed.wait_for(lambda: not bus._held and not bus._next(topics), 60)


def outputs(store, *messages, bus=None, **retries):
    bus = bus or LocalBus()
    bus.publish(messages)
    with working(bus, store, **retries):
        assert drained(bus, ["segments"])
    assert store.keys("attempts/") == []
    everything, events = bus.subscribe("test", PIPELINE.needs().topics), []
    while message := everything.take(0):
        events.append(read_event(message.value))
        everything.acknowledge()
    return events


@pytest.mark.parametrize("steps", ["work", "crash work", "raise work", "outage outage outage work"])
def test_an_event_is_tried_again_and_outages_are_no_attempts(store, steps):
    assert [event.type for event in outputs(store, segment_cut(steps))] == ["faces.tracked"]


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ("crash crash", "crashed with exit code 9"),
        ("raise raise", "ValueError: bad luck"),
        ("hang hang", "hung"),
    ],
)
def test_after_the_last_attempt_the_event_is_a_dead_letter_and_the_run_is_told(store, steps, reason):
    message = segment_cut(steps)
    letter, failed = outputs(store, message, silence_seconds=3 if "hang" in steps else 30)
    assert reason in letter.reason
    assert (letter.original, letter.source) == (message.value, "segments")
    assert (failed.failure.segment.start, failed.failure.reason) == (80, letter.reason)


def test_refused_input_is_not_tried_again(store):
    (failed,) = outputs(store, segment_cut("refuse"))
    assert (failed.failure.refused, failed.failure.reason) == (True, "video.mp4: it has no picture")


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (b"\xc1", "not msgpack"),
        (msgpack.packb([1]), "not a msgpack map"),
        (msgpack.packb({"type": "segment.cut", "v": 2}), "unknown version 2"),
        (msgpack.packb({"type": ["x"], "v": 1}), "unknown event type"),
        (msgpack.packb({"type": "segment.cut", "v": 1}), "run: Field required"),
    ],
)
def test_an_unreadable_event_is_a_dead_letter(store, value, reason):
    (letter,) = outputs(store, Message("segments", b"key", value))
    assert reason in letter.reason


def test_backfill_keeps_to_its_topics_in_a_child_that_gives_way_and_ends_when_idle(store, monkeypatch):
    bus, lowered = LocalBus(), []
    monkeypatch.setattr(child, "give_way", lowered.append)  # or it would wait for all other tests to end
    bus.publish([segment_cut("report"), segment_cut("report", Priority.BACKFILL)])
    with working(bus, store, priority=Priority.BACKFILL, idle_seconds=0):
        assert drained(bus, ["segments-backfill"])
        assert lowered == [int(store.get("process"))]
        with pytest.raises(ProcessLookupError):
            for _ in range(1200):
                os.kill(lowered[0], 0)
                time.sleep(0.05)
    assert [bus.hold(PIPELINE.needs().topics, 0).topic for _ in range(2)] == ["segments", "tracks-backfill"]


def test_a_worker_that_is_stopped_hands_its_event_on_without_using_an_attempt(store):
    bus = LocalBus()
    bus.publish([segment_cut("hang raise work")])
    with working(bus, store):
        while not store.keys("calls/"):
            time.sleep(0.05)
    assert [event.type for event in outputs(store, bus=bus)] == ["faces.tracked"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_a_child_that_is_still_starting_costs_no_attempt(store, monkeypatch, number):
    monkeypatch.setattr(child, "give_way", lambda pid: os.kill(pid, number))
    starting = child.Child(store, 30, Priority.BACKFILL)
    ending = starting.run(STAGE, read_event(segment_cut("work").value), lambda _: None, lambda: None)
    starting.stop()
    assert ending.outcome is child.Outcome.DONE
