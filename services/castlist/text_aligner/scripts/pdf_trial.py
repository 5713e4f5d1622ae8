"""Load a PDF's pages on trial, in a process that ends itself if that costs too much.

PDFium unfolds a page's streams, fonts and nested forms in one call, which takes no limit and cannot be
interrupted. A file's size says nothing of what that will cost.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress

import psutil
import pypdfium2 as pdfium

MAX_SECONDS = 5.0
"""Of CPU. A thousand pages of screenplay take about one."""
MAX_BYTES = 512 * 2**20
"""Resident. A screenplay takes a tenth of it."""

_TOO_COSTLY = 3  # an exit status that Python does not use
_WATCH_SECONDS = 0.01


def characters_on_trial(content: bytes) -> int | None:
    """How many the pages hold, up to any damage. None if loading them passes a limit."""
    # By its path, so that it imports nothing of castlist; -P keeps its neighbours from hiding other modules.
    command = [sys.executable, "-P", __file__, str(MAX_SECONDS), str(MAX_BYTES)]
    trial = subprocess.run(command, input=content, capture_output=True)
    if trial.returncode == _TOO_COSTLY:
        return None
    trial.check_returncode()
    return int(trial.stdout)


def _count_characters(content: bytes) -> int:
    characters = 0
    with suppress(pdfium.PdfiumError), closing(pdfium.PdfDocument(content)) as document:
        for page in document:
            with closing(page), closing(page.get_textpage()) as text:
                characters += text.count_chars()
    return characters


def _end_past(seconds: float, size: int) -> None:
    """A thread, as macOS enforces no resource limit on memory. Calls into PDFium release the GIL."""
    process, deadline = psutil.Process(), time.process_time() + seconds
    while time.process_time() < deadline and process.memory_info().rss < size:
        time.sleep(_WATCH_SECONDS)
    os._exit(_TOO_COSTLY)


if __name__ == "__main__":
    threading.Thread(target=_end_past, args=(float(sys.argv[1]), int(sys.argv[2])), daemon=True).start()
    print(_count_characters(sys.stdin.buffer.read()))
