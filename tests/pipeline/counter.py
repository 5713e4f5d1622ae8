"""A trivial stage, as its own package would hold it: it counts each segment's tracks."""

from typing import Literal

from castlist_core.events import SegmentDone
from castlist_core.keys import PictureKeys
from castlist_core.records.faces import Tracks


class FacesCounted(SegmentDone):
    type: Literal["faces.counted"] = "faces.counted"


def count_faces(event, store):
    keys, index = PictureKeys(event.run), event.segment.index
    store.put(keys.product("counts")[index], b"%d" % len(store.read(keys.tracks[index], Tracks).tracks))
    yield FacesCounted(run=event.run, segment=event.segment)
