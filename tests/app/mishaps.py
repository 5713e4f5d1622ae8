"""Handlers that stand for the stages after the gateway. A worker's child imports them."""

import errno
import os

from castlist.episodes.erasure.request import Erasure, erase
from castlist_core.events import StageFailed
from castlist_core.records.runs import Failure, Segment


def do_nothing(*_):
    yield from ()


def lose_a_segment(event, store, models):
    segment = Segment(index=0, start=0, end=20)
    yield StageFailed(run=event.run, failure=Failure(service="face-tracker", reason="full", segment=segment))


def find_the_disk_full(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def erase_the_episode(event, store, models):
    erase(Erasure(scope="episode", episode=event.run.episode), store, lambda _: None)
    yield from ()
