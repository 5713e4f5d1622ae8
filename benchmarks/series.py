"""The series' memory: how well it names a season that has no text, and what 230 episodes of it cost."""

import argparse
import json
import os
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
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
_CUTS = (0, 86.5, 175.4, 263.3, 400)  # seconds into `hospital`
_EPISODES, _GUESTS = 230, 8


def whole(reel: Reel) -> Request:
    return Request(
        reel.file("video"), episode="first", subtitles=reel.file("subtitles"), script=reel.file("script")
    )


def cut(reel: Reel, folder: Path, start: float, end: float) -> Request:
    """A part of a reel as an episode, with its own subtitles and the whole script."""
    name = f"from-{start:.0f}"
    ffmpeg(
        folder,
        f"-ss {start} -to {end} -i {{source}} -preset ultrafast -crf 18 {name}.mp4",
        source=reel.file("video"),
    )
    cues, subtitles = pysubs2.load(str(reel.file("subtitles"))), folder / f"{name}.srt"
    cues.events = [cue for cue in cues if start * 1000 <= cue.start < end * 1000]
    cues.shift(s=-start)
    cues.save(str(subtitles))
    return Request(folder / f"{name}.mp4", episode=name, subtitles=subtitles, script=reel.file("script"))


def show_scores(title: str, reel: Reel, result: Result, start: float = 0) -> None:
    truth = [
        {**track, "boxes": [[time - start, *box] for time, *box in track["boxes"]]}
        for track in reel.truth["tracks"]
        if start <= track["boxes"][0][0] < start + result.video.seconds
    ]
    scores = scorer().score({"tracks": truth}, json.loads(result.model_dump_json()))
    print(
        f"{title}:",
        ", ".join(f"{name} {scores[name]}" for name in ("accuracy", "name_precision", "sure_errors")),
    )


def remember_more(store: Store, episodes: int) -> None:
    """Synthetic ones: the first episode's characters, a little changed, and guests of their own."""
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
    names = ("hospital", "hospital-b", "starship")
    reel, sibling, other = (next(r for r in reels() if r.folder == REELS / name) for name in names)
    with tempfile.TemporaryDirectory() as scratch:
        folder = parser.parse_args().folder or Path(scratch)

        def named(request: Request, series: str = _SERIES) -> Result:
            out, library = folder / str(request.episode), folder / "library"
            return name_locally(replace(request, series=series), out, library, models=MODELS)

        named(whole(reel))
        show_scores(
            "hospital-b with no text", sibling, named(Request(sibling.file("video"), episode="second"))
        )
        for start, end in pairwise(_CUTS):
            show_scores(
                f"hospital from {start} s", reel, named(cut(reel, folder, start, end), "parts"), start
            )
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
