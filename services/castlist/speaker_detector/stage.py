"""The speaker-detector's handler."""

from collections.abc import Iterator

import numpy as np

from castlist.speaker_detector.lips import lip_motion
from castlist.speaker_detector.papers.thresholds import speaking_by_thresholds
from castlist.speaker_detector.speaking import SpeakingScorer
from castlist_core.events import FacesDescribed, SpeechDetected
from castlist_core.keys import PictureKeys
from castlist_core.methods import LipThresholdSettings
from castlist_core.records.faces import Crops, Descriptions, Speaking, SpeakingScores, Tracks, five_points
from castlist_core.records.footage import Sound
from castlist_core.store import Store


def detect_speakers(event: FacesDescribed, store: Store) -> Iterator[SpeechDetected]:
    """Score every track of one segment for speaking, over time."""
    keys, index = PictureKeys(event.run), event.segment.index
    if not store.has(keys.speaking[index]):
        store.write(keys.speaking[index], SpeakingScores(tracks=tuple(_scores(event, store))))
    yield SpeechDetected(run=event.run, segment=event.segment)


def _scores(event: FacesDescribed, store: Store) -> Iterator[Speaking]:
    keys, index, settings = PictureKeys(event.run), event.segment.index, event.run.inputs.recipe.speaker
    tracks = store.read(keys.tracks[index], Tracks).tracks
    if not settings:
        for track in tracks:
            yield Speaking(
                odds=np.zeros(len(track.times), np.float32), states=np.zeros(len(track.times), np.int8)
            )
        return
    crops = store.read(keys.crops[index], Crops).tracks
    landmarks = [own.landmarks for own in store.read(keys.descriptions[index], Descriptions).tracks]
    if isinstance(settings, LipThresholdSettings):
        for own, points in zip(crops, landmarks, strict=True):
            yield speaking_by_thresholds(own.faces, points, settings)
        return
    scorer = SpeakingScorer(store.find(keys.sounds[index], Sound), settings)
    for track, own, points in zip(tracks, crops, landmarks, strict=True):
        yield scorer.score(track.times, lip_motion(track.times, own.faces, five_points(points, own)))
