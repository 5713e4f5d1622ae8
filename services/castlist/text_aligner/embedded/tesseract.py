"""Read pictures of text with the `tesseract` command."""

import itertools
import os
import shutil
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import cv2

from castlist.text_aligner.embedded.bitmaps import Grey
from castlist_core.errors import RefusedInput, RunFailed
from castlist_core.languages import language_code
from castlist_core.processor import cores, is_giving_way

_BATCH = 50  # pictures for one process, which takes as long to start as to read a few
_MAX_PROCESSES = 4  # other stages are running too
_TIMEOUT_SECONDS = 300  # for a batch that takes a few
_ONE_BLOCK = "6"  # page segmentation mode: lines of text, with no columns to look for
_DATA_NAMES = {"zho": ("chi_sim", "chi_tra"), "srp": ("srp", "srp_latn")}  # where not just ISO 639-2/T
# English data reads these with the loss of their accents, which alignment ignores anyway.
_LATIN = "afr cat ces cym dan deu eng est eus fin fra gle glg hrv hun ind isl ita lav lit msa nld nor pol por"
_LATIN += " ron slk slv spa sqi swe tur"
_INSTEAD = "or give a subtitle file"


class Tesseract:
    def __init__(self, language: str | None, video_name: str) -> None:
        """Raises RefusedInput if Tesseract, or data that can read the language, is not installed."""
        command = shutil.which("tesseract")
        if command is None:
            raise RefusedInput(
                video_name,
                "its subtitles are pictures, and reading them needs Tesseract: install it "
                f"(`apt install tesseract-ocr` or `brew install tesseract`), {_INSTEAD}",
            )
        self._command = command
        installed = self._run(["--list-langs"]).splitlines()[1:]
        code = language_code(language) or "eng"
        wanted = _DATA_NAMES.get(code, (code,))
        self._data = "+".join(name for name in wanted if name in installed)
        if not self._data and code in _LATIN.split() and "eng" in installed:
            self._data = "eng"
        if not self._data:
            raise RefusedInput(
                video_name,
                f"its subtitles are pictures, and Tesseract has no data for '{code}': install it (`apt "
                f"install tesseract-ocr-{wanted[0].replace('_', '-')}` or `brew install tesseract-lang`), "
                f"{_INSTEAD}",
            )

    def read(self, pictures: Iterable[Grey]) -> Iterator[str]:
        """The text of each picture, in order. Only a few batches are in memory at a time."""
        rest = iter(pictures)
        running: deque[Future[list[str]]] = deque()
        processes = min(cores(), _MAX_PROCESSES)
        with ThreadPoolExecutor(processes) as pool:
            while batch := list(itertools.islice(rest, _BATCH)):
                running.append(pool.submit(self._read_batch, batch))
                if len(running) > processes:
                    yield from running.popleft().result()
            for future in running:
                yield from future.result()

    def _read_batch(self, pictures: list[Grey]) -> list[str]:
        _, tiff = cv2.imencodemulti(".tiff", pictures)
        # The pictures are known to be dark on light, so a second try at each doubtful line is wasted.
        options = ["-l", self._data, "--psm", _ONE_BLOCK, "--dpi", "300", "-c", "tessedit_do_invert=0"]
        pages = self._run(["stdin", "stdout", *options], tiff.tobytes()).split("\f")
        if len(pages) < len(pictures):
            raise RunFailed(f"Tesseract read {len(pages)} of {len(pictures)} subtitle pictures")
        return pages[: len(pictures)]  # before version 5, the last page is followed by a separator too

    def _run(self, arguments: list[str], given: bytes = b"") -> str:
        try:
            return subprocess.run(
                [self._command, *arguments],
                input=given,
                capture_output=True,
                check=True,
                timeout=None if is_giving_way() else _TIMEOUT_SECONDS,  # the worker still sees a hang
                env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads only slow such small pictures
            ).stdout.decode(errors="replace")
        except (OSError, subprocess.SubprocessError) as error:
            raise RunFailed(f"Tesseract failed: {error}") from error
