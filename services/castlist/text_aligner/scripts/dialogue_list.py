"""Read a broadcaster's dialogue list: a table with a speaker and a line in each row."""

import html
import re
from collections.abc import Sequence

from castlist.text_aligner.scripts.headings import stated_heading
from castlist.text_aligner.scripts.script import Script, ScriptBuilder
from castlist.text_aligner.tables import Table, columns_headed, is_workbook, read_tables
from castlist.text_aligner.text_file import TextFile
from castlist.text_aligner.words import fold, has_words
from castlist_core.errors import RefusedInput

# Patterns of heading keys, the plainest first: `Name` is the speaker only where there is no `Character`.
_SPEAKER = (
    re.compile(
        r"(?:(?:character|speaker|role|rolle|personn?a(?:ge|je|ggio|gem)|sprecher(?:in)?|figur|locuteur"
        r"|hablante|locutor|parlante|spreker|rol|roll|karakter|karaktar|talare|taler|postac|postava"
        r"|hahmo|puhuja|персонаж|роль)s?(?:name)?){1,2}"
    ),
    re.compile(r"char|who|name|nom|nombre|nome|naam|namn|navn|person|source|voice|speakerid|имя"),
)
_LINE = (
    re.compile(
        r"(?:original|english|spoken)?(?:dialog(?:ue|o|i)?|dialoog|speech|replique|repli[kc]k?a?|battuta"
        r"|fala|kwestia|repliikki|transcript(?:ion)?|utterance|реплика|диалог)s?(?:text|line|english)?"
    ),
    re.compile(r"(?:original|english|spoken|subtitle)?(?:text[eo]?|testo|tekst|teksti|текст)|words|content"),
    re.compile(r"lines?|subtitles?|captions?|audio|original|english"),
)
_SCENE = (
    re.compile(r"scene(?:heading|title|name)|slug(?:line)?|location|setting|lieu|ort|lugar|luogo"),
    re.compile(r"(?:scene|szene|escena|scena|cena|scen|kohtaus|сцена)(?:no|nr|number|id)?|sc"),
)
_TIME = re.compile(r"(?:in|out|start|end)?(?:timecode|time|tc)(?:in|out)?|start|end|in|out")
_DITTO = re.compile(r"""["”〃]|''|ditto|\(?cont(?:['’]?d|inued)?\.?\)?""", re.IGNORECASE)
_EXPECTED = "expected columns headed `Character` and `Dialogue`"


def read_dialogue_list(file: TextFile) -> Script | None:
    """`None` if the file is no such table. Raises `RefusedInput` if it is one whose columns are in doubt."""
    tables = read_tables(file, _is_header, *_LINE)
    if not tables:
        if is_workbook(file):
            raise RefusedInput(file.name, f"no sheet holds a dialogue list; {_EXPECTED}")
        return None

    builder = ScriptBuilder()
    # Beside a list may lie a sheet of something else that has times, such as captions or music.
    complete = [t for t in tables if all(columns_headed(t.headings, *kind) for kind in (_SPEAKER, _LINE))]
    for table in complete or tables:
        if table.rows:
            _read_rows(file.name, table, builder)
    script = builder.build()
    if not script.speeches:
        raise RefusedInput(file.name, "there is no dialogue under its headings")
    return script


def _read_rows(name: str, table: Table, script: ScriptBuilder) -> None:
    speaker_at = _only_column(name, table, _SPEAKER, "speaker")
    line_at = _only_column(name, table, _LINE, "dialogue")
    scene_at = columns_headed(table.headings, *_SCENE)
    speaker, scene = "", dict.fromkeys(scene_at, "")
    for _, cells in table.rows:
        # A merged cell has its value in its first row only.
        stated = {at: cells[at] or above for at, above in scene.items()}
        if any(fold(stated[at]) != fold(scene[at]) for at in scene_at):
            scene = stated
            script.open_scene(" ".join(scene.values()))

        label, line = (" ".join(html.unescape(cells[at]).split()) for at in (speaker_at, line_at))
        if not (label and line) and (heading := stated_heading(label or line or cells[0])):
            script.open_scene(heading)
            speaker = ""
            continue
        if label and not _DITTO.fullmatch(label):
            speaker = label.rstrip(":： ") if has_words(label) else ""
        if line:
            script.open_speech(speaker, line)


def _only_column(name: str, table: Table, patterns: Sequence[re.Pattern[str]], holds: str) -> int:
    """The column that is headed most plainly. It must hold letters, as `Line` may be a number."""
    for pattern in patterns:
        headed = columns_headed(table.headings, pattern)
        found = [at for at in headed if any(sign.isalpha() for row in table.rows for sign in row.cells[at])]
        if len({tuple(row.cells[at] for row in table.rows) for at in found}) > 1:
            rivals = " and ".join(repr(table.headings[at]) for at in found)
            raise RefusedInput(name, f"the columns {rivals} could each hold the {holds}; rename all but one")
        if found:
            return found[0]
    headings = ", ".join(repr(heading) for heading in table.headings if heading)
    raise RefusedInput(name, f"none of the columns {headings} holds the {holds}; {_EXPECTED}")


def _is_header(cells: Sequence[str]) -> bool:
    """Any two of a speaker, a line and a time, so that a missing column can be reported."""
    return sum(bool(columns_headed(cells, *patterns)) for patterns in (_SPEAKER, _LINE, [_TIME])) >= 2
