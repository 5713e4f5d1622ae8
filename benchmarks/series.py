"""The series' memory: how well it names a season that has no text, and what 230 episodes of it cost."""

import argparse
import json
import os
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pysubs2

from benchmarks.inputs import ffmpeg
from benchmarks.measuring import MODELS, REELS, Reel, reels, scorer
from castlist.app.cluster.deployment import from_environment
from castlist.app.local.backend import name_locally
from castlist.app.local.workspace import Workspace
from castlist.app.request import Request
from castlist.episodes.memory import Shares
from castlist.namer.episode import name_run
from castlist_core.keys import EPISODES, SERIES
from castlist_core.records.memory import RememberedFace, Role, Share
from castlist_core.records.runs import Run
from castlist_core.results.result import Result
from castlist_core.store import Store
from castlist_core.store.folder import FolderStore
from castlist_core.store.s3 import S3Settings, S3Store
from deploy.native.servers import Minio

_SERIES = "ward"
_SECOND_SEASON = 263.334  # seconds into the reel, at a keyframe
_REGULARS = 6
_EPISODES, _GUESTS = 230, 8


def first_season(reel: Reel, folder: Path) -> Request:
    ffmpeg(folder, f"-i {{source}} -t {_SECOND_SEASON} -c copy first.mp4", source=reel.file("video"))
    cues, subtitles = pysubs2.load(str(reel.file("subtitles"))), folder / "first.srt"
    cues.events = [cue for cue in cues if cue.start < _SECOND_SEASON * 1000]
    cues.save(str(subtitles))
    return Request(folder / "first.mp4", episode="first", subtitles=subtitles, script=reel.file("script"))


def second_season(reel: Reel, folder: Path) -> Request:
    ffmpeg(folder, f"-ss {_SECOND_SEASON} -i {{source}} -c copy second.mp4", source=reel.file("video"))
    return Request(folder / "second.mp4", episode="second")


def show_scores(reel: Reel, result: Result) -> None:
    counts = Counter(track["name"] for track in reel.truth["tracks"] if track["name"])
    regulars = {name for name, _ in counts.most_common(_REGULARS)}
    truth = [
        {**track, "boxes": [[time - _SECOND_SEASON, *box] for time, *box in track["boxes"]]}
        for track in reel.truth["tracks"]
        if track["boxes"][0][0] >= _SECOND_SEASON
    ]
    named, theirs = (
        json.loads(result.model_dump_json()),
        [track for track in truth if track["name"] in regulars],
    )
    accuracy = scorer().score({"tracks": theirs}, named)["accuracy"]
    precision = scorer().score({"tracks": truth}, named)["name_precision"]
    print(
        f"Season 2 with no text: accuracy {accuracy} on {len(theirs)} regulars' tracks, precision {precision}"
    )


def remember_more(store: Store, episodes: int) -> None:
    """Synthetic ones: the first season's characters, a little changed, and guests of their own."""
    random = np.random.default_rng(0)
    model = max(Shares.read(store, _SERIES).standing.values(), key=lambda share: len(share.roles))
    faces = [role.face for role in model.roles if role.face]
    typical = np.mean([face.descriptor / face.weight for face in faces], axis=0)

    def face(descriptor: np.ndarray, weight: float, noise: float) -> RememberedFace:
        changed = descriptor + weight * random.normal(0, noise, len(descriptor))
        return RememberedFace(number=0, descriptor=changed.astype(np.float32), weight=weight, squares=weight)

    shares = Shares.read(store, _SERIES)
    for number in range(episodes):
        roles = [
            r.model_copy(update={"face": face(r.face.descriptor, r.face.weight, 0.01)})
            for r in model.roles
            if r.face
        ]
        guests = [f"Guest {number}-{guest}" for guest in range(_GUESTS)]
        roles += [Role(name=name, character=name, face=face(5 * typical, 5, 0.06)) for name in guests]
        share = Share(
            episode=f"synthetic-{number}", revision=1, face_model=model.face_model, roles=tuple(roles)
        )
        store.write(shares.keys.share(shares.position + 1 + number), share)


def show_cost(where: str, store: Store, run: Run) -> None:
    def seconds() -> float:
        started = time.perf_counter()
        name_run(run, store)
        return time.perf_counter() - started

    few = min(seconds() for _ in range(5))
    remember_more(store, _EPISODES - 1)
    many = min(seconds() for _ in range(5))
    print(
        f"Naming {where}: {few:.3f} s with one episode, {many:.3f} s with {_EPISODES}: {many / few:.2f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="keeps the library")
    reel, other = (next(r for r in reels() if r.folder == REELS / name) for name in ("hospital", "starship"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = parser.parse_args().folder or Path(scratch)

        def named(request: Request) -> Result:
            out, library = folder / str(request.episode), folder / "library"
            return name_locally(replace(request, series=_SERIES), out, library, models=MODELS)

        named(first_season(reel, folder))
        show_scores(reel, named(second_season(reel, folder)))
        strangers = [track.name for track in named(Request(other.file("video"), episode="other")).tracks]
        print(f"Another show with no text: {sum(map(bool, strangers))} of {len(strangers)} tracks named")

        second = Workspace.open(folder / "second")
        with Minio(Path(scratch) / "minio") as minio:
            os.environ.update(minio.environment)
            bucket = S3Store(from_environment(S3Settings))
            bucket.prepare()
            stores = {"in a folder": FolderStore(Path(scratch) / "copy"), "on MinIO": bucket}
            for where, store in stores.items():
                for key in (*second.store.keys(EPISODES), *second.store.keys(SERIES)):
                    if "/scratch/" not in key:
                        store.put(key, second.store.get(key))
                show_cost(where, store, second.run)


if __name__ == "__main__":
    main()
