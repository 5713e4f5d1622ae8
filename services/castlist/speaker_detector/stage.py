"""The speaker-detector's handler."""

from collections.abc import Iterator

from castlist.speaker_detector.lips import lip_motion
from castlist.speaker_detector.speaking import SpeakingScorer
from castlist_core.events import FacesDescribed, SpeechDetected
from castlist_core.keys import PictureKeys
from castlist_core.records.faces import Crops, Descriptions, SpeakingScores, Tracks, five_points
from castlist_core.records.footage import Sound
from castlist_core.settings import PICTURE
from castlist_core.store import Store


def detect_speakers(event: FacesDescribed, store: Store) -> Iterator[SpeechDetected]:
    """Score every track of one segment for speaking, over time."""
    keys, index = PictureKeys(event.run), event.segment.index
    if not store.has(keys.speaking[index]):
        tracks = store.read(keys.tracks[index], Tracks).tracks
        descriptions = store.read(keys.descriptions[index], Descriptions).tracks
        crops = store.read(keys.crops[index], Crops).tracks
        scorer = SpeakingScorer(store.find(keys.sounds[index], Sound), PICTURE.speaker)
        scores = (
            scorer.score(
                track.times, lip_motion(track.times, own.faces, five_points(description.landmarks, own))
            )
            for track, own, description in zip(tracks, crops, descriptions, strict=True)
        )
        store.write(keys.speaking[index], SpeakingScores(tracks=tuple(scores)))
    yield SpeechDetected(run=event.run, segment=event.segment)
