import json
import shutil

from castlist import name
from castlist.lab.fitting.reels import Reel
from castlist.lab.fitting.weights import FIRST_GUESS, fitted, total_loss
from castlist.namer.settings import NAMING
from castlist_core.settings import Pack


def test_every_face_model_has_every_weight():
    assert all(settings.weights.keys() == FIRST_GUESS.keys() for settings in NAMING.values())


def test_fitting_to_a_reel_makes_its_truth_likelier(sample, models, tmp_path):
    (folder := tmp_path / "orbit-1").mkdir()
    for stem, file in {"video": sample.video, "subtitles": sample.subtitles, "script": sample.script}.items():
        shutil.copy(file, folder / f"{stem}{file.suffix}")
    files = {own: next(folder.glob(f"{own}.*")) for own in ("subtitles", "script")}
    named = name(folder / "video.mp4", out=tmp_path / "orbit-1", episode="orbit-1", models=models, **files)
    # By this truth, the one who listens is an extra.
    tracks = [{"name": t.name if t.speaking else None, "boxes": t.boxes} for t in named.result.tracks]
    (folder / "truth.json").write_text(json.dumps({"tracks": tracks}))

    reel = Reel.analysed(folder, None, tmp_path, Pack.STANDARD, models)

    assert (reel.show, reel.measures(FIRST_GUESS).found) == ("orbit", 1)
    assert total_loss([reel], fitted([reel])) < total_loss([reel], FIRST_GUESS)
