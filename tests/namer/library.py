"""Synthetic episodes, put in a store as the picture stages would leave them, for the real namer to name."""

import uuid

import numpy as np

from benchmarks.synthetic import Episode
from castlist.episodes.corrections.entry import correct
from castlist.episodes.corrections.request import Edit
from castlist.episodes.log import newest_named
from castlist.namer.stage import name_episode
from castlist_core.events import EpisodeRevised, EpisodeSubmitted, Upload, VideoScanned
from castlist_core.keys import EpisodeKeys, PictureKeys, RunKeys
from castlist_core.media.jpeg import to_jpeg
from castlist_core.records import runs
from castlist_core.records.faces import Description, Descriptions, Speaking, SpeakingScores, Track, Tracks
from castlist_core.records.footage import Display, Scan
from castlist_core.records.spans import between
from castlist_core.records.text import AlignedText, Alignment
from castlist_core.results.result import result_of
from castlist_core.settings import Pack
from tests.admitting import admit


class Library:
    """A person has the same face in all its episodes."""

    def __init__(self, store, series="Harbour"):
        self.store, self.series = store, series
        self.published = []
        """The events of the `names` topic."""
        self._looks, self._seed = {}, 0

    def episode(self, **parts):
        """Each keyword is a label, and the person who speaks its lines, alone in four shots."""
        self._seed += 1
        episode = Episode(self._seed, self._looks)
        for _ in range(4):
            for label, person in parts.items():
                episode.shot(person, line=label)
        return episode

    def stored(self, name, episode, cast=(), video=None, **options):
        """A new revision, ready for the namer. With a new `video`, it is as if reprocessed."""
        key = f"inputs/{video or name}"
        if not self.store.has(key):
            self.store.put(key, key.encode())
        unique = uuid.uuid4().hex
        submitted = EpisodeSubmitted(
            series=self.series,
            episode=name,
            submission=unique,
            video=Upload(key=key),
            meta={"try": unique},
            **options,
        )
        run = admit(submitted, self.store, Pack.STANDARD)
        aliases = {alias: member.name for member in cast for alias in member.aliases}
        alignment = Alignment(matched=1, fit=episode.fit, aliases=aliases)
        text = AlignedText(turns=episode.turns, scenes=(), alignment=alignment, cast=cast)
        self.store.write(RunKeys.of(run).text, text)
        if not self.store.has(PictureKeys(run).scan):
            self._put_picture(PictureKeys(run), episode.sightings)
        return run

    def add(self, name, episode, **options):
        self.handle(VideoScanned(run=self.stored(name, episode, **options), segments=1))
        return self.result(name)

    def correct(self, episode, action, revision=None, **fields):
        revision = revision or self.result(episode).revision
        edit = Edit(series=self.series, episode=episode, revision=revision, action=action, **fields)
        self.handle(EpisodeRevised(run=correct(edit, self.store)))
        return self.result(episode)

    def handle(self, event):
        self.published += (event for batch in name_episode(event, self.store) for event in batch)

    def result(self, name):
        keys = EpisodeKeys.of(runs.Episode(series=self.series, episode=name))
        return result_of(self.store, newest_named(self.store, keys))

    def _put_picture(self, keys, sightings):
        shots = between(3.0 * np.arange(sightings[-1].shot + 2))
        ids = [f"0000-{number:03}" for number in range(len(sightings))]
        tracks = [
            Track(
                id=name,
                times=s.times,
                boxes=s.boxes,
                scores=np.full(len(s.times), s.score),
                backdrops=s.backdrops,
            )
            for name, s in zip(ids, sightings, strict=True)
        ]
        descriptions = [
            Description(
                landmarks=np.zeros((len(s.times), 9, 2), np.float32),
                views=s.views,
                faces=s.faces,
                quality=s.quality,
                clothing=s.clothing,
            )
            for s in sightings
        ]
        for name, sighting in zip(ids, sightings, strict=True):
            self.store.put(
                keys.thumbnail(name),
                to_jpeg((sighting.faces.reshape(8, 16).clip(0, 0.25) * 1000).astype(np.uint8)),
            )
            self.store.put(keys.still(0, sighting.shot), to_jpeg(sighting.backdrops[0]))
        self.store.write(keys.tracks[0], Tracks(tracks=tracks))
        self.store.write(keys.descriptions[0], Descriptions(tracks=descriptions))
        speaking = [Speaking(odds=s.odds, states=s.states) for s in sightings]
        self.store.write(keys.speaking[0], SpeakingScores(tracks=speaking))
        scan = Scan(
            seconds=shots[-1].end,
            frame_rate=25,
            timecode=None,
            damaged=(),
            speech=None,
            display=Display(width=640, height=360, quarter_turns=0),
            shots=shots,
            segments=[runs.Segment(index=0, start=0, end=shots[-1].end)],
        )
        self.store.write(keys.scan, scan)


def names(result):
    return [track.name for track in result.tracks]
