"""The progress bars and the closing table."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from castlist.app.files import REPORT_FILE, RESULT_FILE
from castlist.episodes.status import RunStatus
from castlist_core import events
from castlist_core.records.runs import Run
from castlist_core.results.result import Result
from castlist_core.results.timecode import clock
from castlist_core.worker.loop import Observer

# Each stage's share of the work on a second of video.
_SHARES = {events.SegmentCut: 0.3, events.FacesTracked: 0.5, events.SpeechDetected: 0.2}


class Bars(Observer):
    """One for each episode that is being analysed, under one for the batch."""

    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._whole = bars.add_task("Getting ready", total=None)
        self._is_batch = False
        self._episodes: dict[tuple[str | None, str | None], TaskID] = {}

    def count(self, episodes: int) -> None:
        self._is_batch = True
        self._bars.update(self._whole, total=episodes, description="Episodes")

    def describe(self, doing: str) -> None:
        self._bars.update(self._whole, description=printable(doing))

    def say(self, line: str) -> None:
        """Above the bars, if there are any."""
        print(printable(line), flush=True)

    def end_episode(self, series: str | None, episode: str | None) -> None:
        self._bars.advance(self._whole)
        if (task := self._episodes.pop((series, episode), None)) is not None:
            self._bars.remove_task(task)

    def published(self, event: events.Event) -> None:
        if isinstance(event, events.SegmentCut | events.FacesTracked | events.SpeechDetected):
            task = self._task_of(event.run)
            if isinstance(event, events.SegmentCut):
                self._bars.update(task, total=event.expected_seconds)
            self._bars.advance(task, _SHARES[type(event)] * event.segment.seconds)

    def _task_of(self, run: Run) -> TaskID:
        if not self._is_batch:
            self.describe("Finding faces")
            return self._whole
        if (ids := (run.series, run.episode)) not in self._episodes:
            self._episodes[ids] = self._bars.add_task(f"  {printable(run.episode)}", total=None)
        return self._episodes[ids]


@contextmanager
def progress() -> Iterator[Bars]:
    console = Console(stderr=True)
    title = TextColumn("{task.description}", markup=False)
    with Progress(
        *(title, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()),
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    ) as bars:
        yield Bars(bars)


def show_result(result: Result, out: Path) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    figures = (Column(heading, justify="right") for heading in ("On screen", "Speaking", "Tracks"))
    table = Table("Character", *figures, box=box.SIMPLE_HEAD)
    for character in result.characters:
        times = clock(character.screen_seconds), clock(character.speaking_seconds)
        table.add_row(Text(printable(character.name)), *times, str(character.tracks))
    if unnamed := [track.seconds for track in result.tracks if track.name is None]:
        table.add_row("(unnamed)", clock(sum(unnamed)), "", str(len(unnamed)), style="dim")
    if table.rows:
        console.print(table)
    if not result.tracks:
        console.print("No faces were found.")
    for note in result.notes:
        console.print(printable(note), style="yellow", soft_wrap=True)
    if result.missing:
        spans = ", ".join(f"{clock(span.start)}-{clock(span.end)}" for span in result.missing)
        console.print(f"The result is partial. Not analysed: {spans}", style="red")
    console.print(f"Names:  {out / RESULT_FILE}\nReport: {(out / REPORT_FILE).resolve()}", soft_wrap=True)


def stages_of(run: RunStatus) -> Table:
    table = Table.grid(padding=(0, 2))
    for service, progress in run.progress.items():
        table.add_row(service, f"{progress.done} of {'?' if progress.total is None else progress.total}")
    return table


def show_status(run: RunStatus) -> None:
    typer.echo(f"Revision {run.revision} of {run.episode!r}: {run.state}")
    Console().print(stages_of(run))
    if run.missing:
        typer.echo("Not analysed: " + ", ".join(f"{clock(s.start)}-{clock(s.end)}" for s in run.missing))
    if run.reason and run.state != "failed":
        typer.echo(f"Reason: {run.reason!r}")


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
