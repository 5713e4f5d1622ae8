"""Both landmark finders, trained on the first half of a reel and tested on the second, against the mesh."""

import time

from benchmarks.measuring import MODELS, reels
from castlist.face_tracker.stage import detector_for
from castlist.lab.training.faces import accuracy
from castlist.lab.training.run import train
from castlist.lab.training.videos import faces_in_video
from castlist.landmark_descriptor.finder import trained_finder
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import FinderKind, Pack


def main() -> None:
    reel, models = next(reel for reel in reels() if reel.folder.name == "hospital"), ModelFolder(MODELS)
    faces = list(faces_in_video(reel.file("video"), detector_for(Pack.STANDARD, models), models))
    middle = faces[-1][0] / 2
    first = [face for seconds, face in faces if seconds < middle]
    second = [face for seconds, face in faces if seconds >= middle]
    print(f"{reel.folder.name}: {len(first)} faces before {middle:.0f} s, and {len(second)} after")
    for kind in FinderKind:
        started = time.process_time()
        model = train(kind, first)
        cpu = time.process_time() - started
        score = accuracy(trained_finder(model), first, second)
        print(
            f"  {kind:10} error {score.error:.3f}, mean shape {score.mean_shape_error:.3f}, "
            f"ratio {score.error / score.mean_shape_error:.2f}, rejected {score.rejected / score.faces:.1%}, "
            f"training {cpu:.0f} s of CPU"
        )


if __name__ == "__main__":
    main()
