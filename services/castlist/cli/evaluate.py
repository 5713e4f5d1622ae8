"""`castlist evaluate`"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from castlist.app.files import make_folder
from castlist.cli.terminal import printable
from castlist.lab.evaluation import evaluate as evaluating
from castlist.lab.evaluation.evaluate import Evaluation

_Row = tuple[str, Iterable[float | None]]
_MEASURES = {
    "Names": ("accuracy", "name_precision", "mean_per_character", "extras_left_unnamed"),
    "Confidence": ("sure", "sure_errors"),
    "Tracks": ("found", "box_accuracy", "pieces_per_track", "stray_named_time"),
}


def evaluate(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULT...", readable=False, help="A names.json, or its folder.")
    ],
    truth: Annotated[Path, typer.Option(readable=False, help="JSON: the true tracks, with names and boxes.")],
    out: Annotated[Path | None, typer.Option(help="A folder for the figures and the plots.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")] = False,
) -> None:
    if out:
        make_folder(out)
    evaluations = evaluating.evaluate(results, truth)
    written = evaluating.write_files(evaluations, out) if out else []
    if json:
        typer.echo(evaluating.as_json(evaluations))
    else:
        _show(evaluations, written)


def _show(evaluations: Sequence[Evaluation], written: Sequence[Path]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"True tracks: {evaluations[0].score.measures.tracks}")
    for table in _tables(evaluations):
        if table.rows:
            console.print(table)
    for each in evaluations:
        for note in each.notes:
            console.print(printable(f"{each.score.label}: {note}"), style="yellow", soft_wrap=True)
    for path in written:
        console.print(printable(f"Wrote {path}"), soft_wrap=True)


def _tables(evaluations: Sequence[Evaluation]) -> Iterator[Table]:
    scores = [score for each in evaluations for score in each.scores]
    for subject, fields in _MEASURES.items():
        rows = ((score.label, [getattr(score.measures, field) for field in fields]) for score in scores)
        yield _table(subject, (field.replace("_", " ") for field in fields), rows)
    yield _table(
        "Precision at a recall of",
        (f"{recall}%" for recall in scores[0].measures.precision_at_recall),
        ((score.label, score.measures.precision_at_recall.values()) for score in scores),
    )
    exemplars = {each.score.label: each.exemplars for each in evaluations if each.exemplars}
    yield _table(
        "Exemplars",
        ("count", "judged", "recall", "precision"),
        ((label, (of.count, of.judged, of.recall, of.precision)) for label, of in exemplars.items()),
    )
    for each in evaluations:
        if nearest := each.nearest:
            yield _table(
                "Exemplar accuracy",
                ("count", "chance", *(f"K={k}" for k in nearest.by_k)),
                [(each.score.label, (nearest.exemplars, nearest.chance, *nearest.by_k.values()))],
            )


def _table(subject: str, headings: Iterable[str], rows: Iterable[_Row]) -> Table:
    figures = (Column(heading, justify="right") for heading in headings)
    table = Table(Column(subject, overflow="fold"), *figures, box=box.SIMPLE_HEAD, collapse_padding=True)
    for label, values in rows:
        table.add_row(Text(printable(label)), *map(_figure, values))
    return table


def _figure(value: float | None) -> str:
    if value is None:
        return "-"
    return str(value) if isinstance(value, int) else f"{value:.4f}"
