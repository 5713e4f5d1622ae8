import subprocess
import sys

import pytest

import castlist

SCRIPT = """
import sys, castlist
video, subtitles, script, out, models = sys.argv[1:]
episode = castlist.name(video, subtitles=subtitles, script=script, out=out, models=models, meta={"a": "b"})
print(episode.result.status)
"""


def test_a_plain_script_names_an_episode_that_another_corrects_and_exports(sample, models, tmp_path):
    (tmp_path / "job.py").write_text(SCRIPT)
    files = (sample.video, sample.subtitles, sample.script, tmp_path / "out", models)
    assert subprocess.check_output([sys.executable, tmp_path / "job.py", *files], text=True) == "complete\n"
    episode, stale = (castlist.open_episode(tmp_path / "out") for _ in range(2))
    seen = [(own.start, own.character, own.meta) for own in episode.appearances("vega")]

    episode.correct("rename", character="Vega", name="Ortiz")

    again = castlist.open_episode(tmp_path / "out")
    assert [(own.start, own.character, own.meta) for own in again.appearances("Ortiz")] == seen != []
    assert "<v Ortiz>" in again.export(tmp_path / "named.vtt").read_text()
    with pytest.raises(castlist.Conflict):
        stale.correct("rename", character="Vega", name="Lee")
    with pytest.raises(castlist.RefusedInput, match="takes character and name"):
        again.correct("rename", name="Lee")


def test_a_wrong_choice_is_refused_with_the_right_ones(tmp_path):
    with pytest.raises(castlist.RefusedInput, match="method: Input should be 'joint', 'everingham'"):
        castlist.name("a.mp4", out=tmp_path, method="best")
