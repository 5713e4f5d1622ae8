"""Evaluating results: all that can be measured of each, and the files that show it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from castlist.app.files import RESULT_FILE, write_whole
from castlist.lab.evaluation.exemplars import ExemplarQuality, exemplar_quality, with_corrected_exemplars
from castlist.lab.evaluation.matching import Matching
from castlist.lab.evaluation.measures import Marking, Measures
from castlist.lab.evaluation.plot import Curve, precision_recall_svg
from castlist.lab.evaluation.reading import Answers, Truth, identity, read
from castlist.lab.stored import StoredWork, stored_work
from castlist_core.errors import MissingObject, RefusedInput, UnreadableRecord
from castlist_core.records.arrays import Floats
from castlist_core.settings import Method

if TYPE_CHECKING:
    from castlist.lab.evaluation.marter import ExemplarAccuracy

PLOT_FILE = "precision-recall.svg"
FIGURES_FILE = "evaluation.json"
_EVERINGHAM = (Method.EVERINGHAM, Method.EVERINGHAM_SVM)
_OVERRUN_SECONDS = 1.0  # of the truth past the video's end, which rounding does not explain


@dataclass(frozen=True)
class Score:
    label: str
    measures: Measures
    curve: Floats
    """(found tracks, 2) recall and precision."""


@dataclass(frozen=True)
class Evaluation:
    file: Path
    score: Score
    notes: tuple[str, ...]
    exemplars: ExemplarQuality | None = None
    corrected: Score | None = None
    """With the truth's names for the exemplars of Everingham et al."""
    nearest: "ExemplarAccuracy | None" = None
    """Of the faces nearest the centres of the clusters of Marter et al."""
    co_occurrence: str | None = None
    """As SVG."""

    @property
    def scores(self) -> list[Score]:
        return [self.score, self.corrected] if self.corrected else [self.score]


def evaluate(results: Sequence[Path], truth_file: Path) -> list[Evaluation]:
    """Each result is a `names.json` or its folder. Raises RefusedInput before any long work."""
    truth = read(truth_file, Truth)
    files = [path / RESULT_FILE if path.is_dir() else path for path in results]
    named = [read(file, Answers) for file in files]
    methods = [answers.method if isinstance(answers.method, str) else None for answers in named]
    uses = Counter(methods)
    return [
        _evaluate(file, method if method and uses[method] == 1 else str(given), answers, truth)
        for given, file, method, answers in zip(results, files, methods, named, strict=True)
    ]


def _evaluate(file: Path, label: str, answers: Answers, truth: Truth) -> Evaluation:
    matching = Matching.of(truth, answers.tracks)
    true = matching.true_identities()
    score = _score(label, matching, answers)
    evaluation = Evaluation(file, score, tuple(_doubts(answers, truth, score.measures)))
    if answers.method in _EVERINGHAM or any(track.exemplar for track in answers.tracks):
        evaluation = replace(evaluation, exemplars=exemplar_quality(answers.tracks, true))
    if answers.method not in (*_EVERINGHAM, Method.MARTER):
        return evaluation
    try:
        work = stored_work(file.parent, file.name)
    except (RefusedInput, MissingObject, UnreadableRecord, OSError):
        lost = "the K nearest and co-occurrence" if answers.method == Method.MARTER else "corrected exemplars"
        note = f"{file.parent / 'store'} does not hold this run's work, so {lost} are left out."
        return replace(evaluation, notes=(*evaluation.notes, note))
    if answers.method == Method.MARTER:
        return _with_clusters(evaluation, work, true)
    corrected = with_corrected_exemplars(work, answers.tracks, true)
    return replace(evaluation, corrected=_score(f"{label}, exemplars corrected", matching, corrected))


def _score(label: str, matching: Matching, answers: Answers) -> Score:
    marking = Marking(matching, answers.tracks)
    return Score(label, marking.measures(), marking.curve())


def _doubts(answers: Answers, truth: Truth, measures: Measures) -> Iterator[str]:
    """Signs that the truth is of other footage, in other units, or spelt otherwise."""
    last = max(track.times[-1] for track in truth.tracks)
    if isinstance(answers.seconds, int | float) and last > answers.seconds + _OVERRUN_SECONDS:
        yield f"The truth runs to {last:g}, and the video ends at {answers.seconds} s. Are its times seconds?"
    elif answers.tracks and not measures.found:
        yield "No true track was found. Is the truth of this video, with times in seconds?"
    speakers = {identity(name) for turn in answers.turns for name in turn.speakers}
    strangers = {track.name for track in truth.tracks if identity(track.name) not in {None, *speakers}}
    if speakers and strangers:
        yield f"In the truth, but with no line in the result: {', '.join(sorted(map(str, strangers)))}."


def _with_clusters(evaluation: Evaluation, work: StoredWork, true: dict[int, str | None]) -> Evaluation:
    from castlist.lab.evaluation import marter  # here, as scikit-learn is slow to load

    speakers = (name for turn in work.text.turns for name in turn.speakers)
    spellings = {identity(name): name for name in (*speakers, *(member.name for member in work.text.cast))}
    tracks = range(len(work.sightings))
    names = [who and spellings.get(who, who) for who in map(true.get, tracks)]
    known = [index in true for index in tracks]
    return replace(
        evaluation,
        nearest=marter.exemplar_accuracy(work.sightings, work.text, work.scan, names, known),
        co_occurrence=marter.co_occurrence_svg(work.text, work.scan),
    )


def as_json(evaluations: Sequence[Evaluation]) -> str:
    results = [
        {
            "result": str(each.file),
            "label": each.score.label,
            **asdict(each.score.measures),
            "exemplars": each.exemplars and asdict(each.exemplars),
            "corrected_exemplars": each.corrected and asdict(each.corrected.measures),
            "nearest_faces": each.nearest and asdict(each.nearest),
            "notes": each.notes,
        }
        for each in evaluations
    ]
    return json.dumps({"version": 1, "results": results}, indent=2)


def write_files(evaluations: Sequence[Evaluation], out: Path) -> list[Path]:
    """The figures, the plot, and each co-occurrence picture. Returns their paths."""
    curves = [
        Curve(score.label, score.curve, place, dashed=score is each.corrected)
        for place, each in enumerate(evaluations)
        for score in each.scores
    ]
    files = {FIGURES_FILE: as_json(evaluations), PLOT_FILE: precision_recall_svg(curves)}
    pictures = [each.co_occurrence for each in evaluations if each.co_occurrence]
    for number, picture in enumerate(pictures, 1):
        files["co-occurrence.svg" if number == 1 else f"co-occurrence-{number}.svg"] = picture
    for name, content in files.items():
        write_whole(out / name, content.encode())
    return [out / name for name in files]
