"""The progress bar and the closing table."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from castlist.app.workspace import REPORT_FILE, RESULT_FILE
from castlist_core import events
from castlist_core.results.clock import clock
from castlist_core.results.result import Result
from castlist_core.worker.loop import Observer

# Each stage's share of the work on a second of video.
_SHARES = {events.SegmentCut: 0.3, events.FacesTracked: 0.5, events.SpeechDetected: 0.2}


class _Bar(Observer):
    def __init__(self, bar: Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("Getting ready", total=None)

    def published(self, event: events.Event) -> None:
        if isinstance(event, events.SegmentCut):
            self._bar.update(self._task, total=event.expected_seconds, description="Finding faces")
        if isinstance(event, events.SegmentCut | events.FacesTracked | events.SpeechDetected):
            self._bar.advance(self._task, _SHARES[type(event)] * event.segment.seconds)


@contextmanager
def progress() -> Iterator[Observer]:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    ) as bar:
        yield _Bar(bar)


def show_result(result: Result, out: Path) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    table = Table("Character", box=box.SIMPLE_HEAD)
    for heading in ("On screen", "Speaking", "Tracks"):
        table.add_column(heading, justify="right")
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


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
