"""Tell a script's layout from its content, and read it."""

from collections import Counter

from castlist.text_aligner.scripts.lines import lines_of
from castlist.text_aligner.scripts.screenplay import read_screenplay
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.scripts.transcript import read_bare_transcript, read_colon_transcript
from castlist.text_aligner.scripts.web_page import is_web_page, visible_text
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput

_LAYOUTS = (read_colon_transcript, read_screenplay, read_bare_transcript)
"""Where two fit equally well, the earlier is taken."""


def read_script(file: TextFile, settings: LayoutSettings) -> Script:
    """Read the script in every layout, and keep the reading that looks most like a cast in conversation."""
    text = file.text()
    lines = lines_of(visible_text(text) if is_web_page(text) else text)
    script = max((read(lines, settings) for read in _LAYOUTS), key=_fit)
    credited = sum(len(speech.text) for speech in script.speeches if speech.label.names)
    if credited <= settings.credited_share * sum(len(speech.text) for speech in script.speeches):
        raise RefusedInput(
            file.name, "no speakers were found in it; expected `Name: words`, or NAME above each speech"
        )
    return script


def _fit(script: Script) -> tuple[int, int]:
    """Speeches by someone who has spoken before, then all speeches. A wrong layout's labels seldom recur."""
    uses = Counter(speech.label.names for speech in script.speeches if speech.label.names)
    return uses.total() - len(uses), uses.total()
