import json
import random
import runpy
import sys
from dataclasses import asdict
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

from castlist.cli.main import main
from castlist.lab.evaluation import reading
from castlist.lab.evaluation.evaluate import evaluate
from castlist.lab.evaluation.exemplars import ExemplarQuality
from castlist.lab.stored import stored_work
from castlist.namer.episode import name_run
from castlist_core.errors import MissingObject, RefusedInput
from castlist_core.keys import EpisodeKeys, PictureKeys, RunKeys
from castlist_core.records import faces
from castlist_core.records.footage import Display, Scan
from castlist_core.records.runs import Input, Inputs, Run, Segment
from castlist_core.records.spans import between
from castlist_core.records.text import AlignedText, Alignment, Scene, Turn


def track(name, start, boxes=3, x=0.1, **more):
    return {"name": name, "boxes": [[start + n / 5, x, 0.2, 0.1, 0.2] for n in range(boxes)], **more}


@pytest.fixture
def save(tmp_path):
    def save(name, tracks, encoding="utf-8", **more):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"tracks": tracks, **more}, ensure_ascii=False), encoding=encoding)
        return path

    return save


@pytest.fixture
def evaluated(save):
    def evaluated(truth, tracks, **more):
        return evaluate([save("names.json", tracks, **more)], save("truth.json", truth))[0]

    return evaluated


@pytest.fixture
def command(monkeypatch, capsys):
    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["castlist", "evaluate", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        return SimpleNamespace(status=ending.value.code, out=printed.out, err=printed.err)

    return command


def test_every_measure_of_a_case_worked_out_on_paper(evaluated):
    truth = [track("Ann", 0, 6), track("Ann", 10), track("Bo", 20), track(None, 30), track("Bo", 40)]
    tracks = [
        track("ANN", 0, 4, confidence=0.9),
        track("Bo", 0.8, 2, confidence=0.1),  # a second piece, which is outvoted
        track("Bo", 10, confidence=0.8),
        track("Bo", 20, confidence=0.7),
        track(None, 30, confidence=0.6),
        track("Bo", 40, x=0.6, confidence=1),  # somewhere else in the picture
    ]
    assert asdict(evaluated(truth, tracks).score.measures) == {
        "tracks": 5,
        "found": 0.8,
        "accuracy": 0.6,
        "name_precision": 0.6667,
        "mean_per_character": 0.5,
        "extras_left_unnamed": 1,
        "box_accuracy": round(10 / 18, 4),
        "pieces_per_track": 1.25,
        "stray_named_time": 0.2,  # 0.66 s of 0.86 + 0.46 + 3 * 0.66
        "precision_at_recall": {40: 0.5, 60: 0.5, 80: 0.6667, 90: 0.75, 100: 0.75},
        "sure": 0.25,  # of the four that were found, at 0.9, 0.8, 0.7 and 0.6
        "sure_errors": 0,  # that one is Ann, and right
    }


@pytest.mark.parametrize(("true_boxes", "found"), [(6, 1), (7, 0)])
def test_a_track_is_found_when_a_third_of_its_boxes_are_covered(evaluated, true_boxes, found):
    evaluation = evaluated([track("Ann", 0, true_boxes)], [track("Ann", 0, 1, confidence=1)])
    assert evaluation.score.measures.found == found


def test_a_track_on_screen_goes_before_one_that_has_just_ended(evaluated):
    tracks = [track("Bo", 0.5, confidence=1), track("Ann", 1, x=0.12, confidence=1)]
    assert evaluated([track("Ann", 1, 1)], tracks).score.measures.accuracy == 1


def test_equally_confident_answers_make_a_level_curve(evaluated):
    truth = [track(name, 10 * n) for n, name in enumerate(["Ann", "Ann", "Bo", "Bo"])]
    curve = evaluated(truth, [track("Ann", 10 * n, confidence=0.4) for n in range(4)]).score.curve
    assert curve.tolist() == [[0.25, 0.5], [0.5, 0.5], [0.75, 0.5], [1, 0.5]]


def test_exemplars_are_judged_without_the_store(evaluated):
    truth = [track(name, 10 * n) for n, name in enumerate(["Ann", "Bo", None, "Ann"])]
    labels = ["ann", "Ann", "Ann", None, "Bo"]
    tracks = [track("Ann", 10 * n, confidence=1, evidence={"exemplar": of}) for n, of in enumerate(labels)]
    evaluation = evaluated(truth, tracks, method="everingham")
    assert evaluation.exemplars == ExemplarQuality(count=4, judged=3, recall=0.75, precision=0.3333)
    assert evaluation.corrected is None
    assert "does not hold this run's work, so corrected exemplars are left out" in evaluation.notes[0]


def test_another_systems_own_fields_are_passed_over(evaluated):
    tracks = [track("Ann", 0, confidence=1, evidence=["lips"])]
    assert evaluated([track("Ann", 0)], tracks, method={"k": 3}, video="a.mp4").score.measures.accuracy == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_truth_as_people_type_and_save_it_reads_the_same(save, encoding):
    typed = [{"name": " JOSE\u0301 ", "boxes": track("", 0)["boxes"][::-1]}, track("", 10)]
    result = save("names.json", [track("José", 0, confidence=1), track(None, 10, confidence=1)])
    assert evaluate([result], save("truth.json", typed, encoding))[0].score.measures.box_accuracy == 1


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        ([[0, 410, 180, 120, 270]], r"tracks\[0\].boxes: .* not pixels"),
        ([[0.4, 0.1, 0.1, 0.2]], r"tracks\[0\].boxes\[0\]: a box is \[time, x, y, width, height\]"),
        ([[0, 0.6, 0.2, 0.7, 0.4]], "two corners"),
        ([[0, 0.4, 0.1, 0, 0.2]], "no width or height"),
        ([[0, 0.4, 0.1, -0.1, 0.2]], "negative"),
        ([["00:01", 0.4, 0.1, 0.1, 0.2]], r"boxes\[0\]\[0\]: .* valid number"),
        ([[float("nan"), 0.4, 0.1, 0.1, 0.2]], "finite"),
        ([], "at least 1"),
    ],
)
def test_wrong_boxes_are_refused_with_their_place(save, boxes, cause):
    with pytest.raises(RefusedInput, match=f"truth.json: .*{cause}"):
        reading.read(save("truth.json", [{"name": "Ann", "boxes": boxes}]), reading.Truth)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name,time\nAnn,0", "not JSON .*line 1"),
        (b'{"tracks": [{"name": "Jos\xe9"}]}', "UTF-8"),
        (b"[]", 'list of "tracks"'),
        (b'{"tracks": []}', "at least 1"),
        (b'{"tracks": [{"boxes": [[0, 0, 0, 1, 1]]}]}', r"tracks\[0\].name: Field required"),
        (b" " * 101, "larger than"),
    ],
)
def test_a_file_that_is_no_truth_is_refused(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(reading, "MAX_BYTES", 100)
    (tmp_path / "truth.json").write_bytes(content)
    with pytest.raises(RefusedInput, match=cause):
        reading.read(tmp_path / "truth.json", reading.Truth)


def test_times_in_frames_are_pointed_out(evaluated):
    truth, tracks = [track("Ann", 250)], [track("Ann", 10, confidence=1)]
    assert "the video ends at 60 s" in evaluated(truth, tracks, video={"seconds": 60}).notes[0]
    assert "No true track was found" in evaluated(truth, tracks).notes[0]


def test_a_true_name_with_no_line_is_pointed_out(evaluated):
    truth = [track("ann", 0), track("Boo", 10), track(None, 20)]
    notes = evaluated(truth, [], turns=[{"speakers": ["Ann", "Bo"]}]).notes
    assert notes == ("In the truth, but with no line in the result: Boo.",)


def test_the_command_draws_a_curve_for_each_result_and_keeps_labels_as_text(command, save, tmp_path):
    odd = save("odd.json", [track("Ann", 0, confidence=1)], method="<b>[red]&\x1b[2J")
    empty = save("empty/names.json", [], method="prior").parent
    ran = command(odd, empty, "--truth", save("truth.json", [track("Ann", 0)]), "--out", tmp_path / "out")
    assert ran.status == 0
    assert "<b>[red]& [2J" in ran.out
    plot = ElementTree.parse(tmp_path / "out" / "precision-recall.svg")
    assert [line.get("points") for line in plot.findall(".//{*}polyline")] == ["520.0,0.0", ""]
    assert {"<b>[red]&[2J", "prior"} <= {text.text for text in plot.findall(".//{*}text")}


def test_json_tells_two_results_of_one_method_apart(command, save):
    files = [save(f"{name}.json", [track(name, 0, confidence=1)], method="joint") for name in ("Ann", "Bo")]
    printed = json.loads(command(*files, "--truth", files[0], "--json").out)["results"]
    assert [(each["label"], each["accuracy"]) for each in printed] == [(str(files[0]), 1), (str(files[1]), 0)]


def test_a_confidence_in_percent_is_refused(command, save):
    result = save("names.json", [track("Ann", 0, confidence=98)])
    ran = command(result, "--truth", result)
    assert ran.status == 2
    assert "names.json: tracks[0].confidence" in ran.err


@pytest.fixture
def named(store, save, tmp_path):
    """Stores a run and returns its truth. Ann, Bo, Cy and an extra take turns, in shots of a second."""
    people = ["Ann", "Bo", "Ann", "Bo", "Ann", "Bo", "Cy", None]
    lines = {1: "Bo", 3: "Bo", 2: "Bo", 4: "Bo", 7: "Ann"}  # the last three fall on the wrong lips
    looks = dict(zip(["Ann", "Bo", "Cy", None], 3 * np.eye(4, 128, dtype=np.float32), strict=True))
    tracks = [track(name and name.upper(), shot) for shot, name in enumerate(people)]

    def pieces(shot):
        boxes, views = np.array(tracks[shot]["boxes"]), np.arange(3)
        seen = {"times": boxes[:, 0], "boxes": boxes[:, 1:], "backdrops": np.zeros((2, 9, 16, 3))}
        yield faces.Track(id=str(shot), scores=np.ones(3), **seen)
        yield faces.Description(
            landmarks=np.zeros((3, 9, 2)),
            views=views,
            faces=np.tile(looks[people[shot]], (3, 1)),
            quality=np.ones(3),
            clothing=None,
            clothes=faces.Histograms(lengths=np.ones(3, int), bins=np.zeros(3, int), shares=np.ones(3)),
        )
        yield faces.Speaking(odds=np.zeros(3), states=np.full(3, shot in lines, int))

    def named(method, revision=1):
        video = Input(key="video", name="a.mp4", identity="a")
        inputs = Inputs(video=video, pack="basic", method=method, picture="p")
        run = Run(episode="e", revision=revision, submission="s", inputs=inputs)
        turns = [Turn(start=at, end=at + 0.5, speakers=[name], text="") for at, name in lines.items()]
        scenes = [
            Scene(start=0, end=3, heading="", characters=["Ann", "Bo"]),
            Scene(start=4, end=5, heading="", characters=["Ann"]),
        ]
        scan = Scan(
            seconds=8,
            frame_rate=5,
            timecode=None,
            damaged=(),
            speech=None,
            display=Display(width=16, height=9, quarter_turns=0),
            shots=between(range(9)),
            segments=[Segment(start=0, end=8, index=0)],
        )
        keys = PictureKeys(run)
        followed, described, speaking = zip(*map(pieces, range(8)), strict=True)
        for key, record in {
            EpisodeKeys.of(run).entry(revision): run,
            RunKeys.of(run).text: AlignedText(turns=turns, scenes=scenes, alignment=Alignment(matched=1)),
            keys.scan: scan,
            keys.tracks[0]: faces.Tracks(tracks=followed),
            keys.descriptions[0]: faces.Descriptions(tracks=described),
            keys.speaking[0]: faces.SpeakingScores(tracks=speaking),
        }.items():
            store.write(key, record)
        (tmp_path / "names.json").write_text(name_run(run, store).model_dump_json())
        return save("truth.json", tracks)

    return named


@pytest.mark.parametrize("method", ["everingham", "everingham-svm"])
def test_corrected_exemplars_name_all_but_those_who_have_none(named, tmp_path, method):
    (evaluation,) = evaluate([tmp_path], named(method))
    assert evaluation.exemplars == ExemplarQuality(count=5, judged=5, recall=0.625, precision=0.4)
    assert evaluation.score.measures.accuracy < evaluation.corrected.measures.accuracy == 6 / 8


def test_a_result_from_the_gateway_is_measured_without_a_store(named, tmp_path):
    truth = named("everingham")
    (saved := tmp_path / "saved").mkdir()
    (tmp_path / "names.json").rename(saved / "names.json")
    (evaluation,) = evaluate([saved], truth)
    assert (evaluation.exemplars.count, evaluation.corrected) == (5, None)


def test_marters_clusters_are_judged_in_the_scripts_spelling_and_drawn(named, command, tmp_path):
    ran = command(tmp_path, "--truth", named("marter"), "--out", tmp_path / "out", "--json")
    nearest = json.loads(ran.out)["results"][0]["nearest_faces"]
    # Ann's two clusters are right. Bo's are swapped, since Ann is seen more in his one scene.
    assert nearest == {"by_k": dict.fromkeys(["1", "5", "10", "20"], 0.5), "chance": 0.5, "exemplars": 4}
    assert ">Ann<" in (tmp_path / "out" / "co-occurrence.svg").read_text()


def test_stored_work_is_that_of_the_results_own_revision(named, tmp_path):
    named("prior")
    (tmp_path / "names.json").rename(tmp_path / "first.json")
    named("subtitles-only", revision=2)
    assert stored_work(tmp_path).run.inputs.method == "subtitles-only"
    assert stored_work(tmp_path, "first.json").run.inputs.method == "prior"
    named("subtitles-only", revision=1)
    with pytest.raises(MissingObject):
        stored_work(tmp_path, "first.json")


def perturbed(true_tracks, chance):
    """Tracks lost, broken, doubled, shifted and misnamed."""
    names = [each["name"] for each in true_tracks]
    for true in true_tracks:
        for _ in range(chance.choice([0, 1, 1, 2, 3])):
            first = chance.randrange(len(true["boxes"]))
            boxes = np.array(true["boxes"][first * chance.randrange(2) :][: chance.randint(1, 40)])
            boxes[:, :3] += [chance.gauss(0, 0.15), chance.gauss(0, 0.02), chance.gauss(0, 0.02)]
            boxes[:, 3:] *= chance.uniform(0.7, 1.3)
            yield {
                "name": true["name"] if chance.random() < 0.7 else chance.choice(names),
                "confidence": round(chance.random(), 1),
                "boxes": boxes.round(4).tolist(),
            }


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("reel", ["hospital", "starship"])
def test_the_measures_are_those_of_the_reels_own_scorer(real_data, evaluated, reel, seed):
    truth = json.loads((real_data / "reels" / reel / "truth.json").read_text())
    tracks = list(perturbed(truth["tracks"], random.Random(seed)))
    score = runpy.run_path(str(real_data.parent / "tools" / "score_names.py"))["score"]
    theirs = {name: value for name, value in score(truth, {"tracks": tracks}).items() if "speech" not in name}
    assert asdict(evaluated(truth["tracks"], tracks).score.measures) == theirs
