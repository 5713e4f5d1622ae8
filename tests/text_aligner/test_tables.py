"""Dialogue lists and cast files, as CSV and as XLSX."""

import csv
import io
import random
import zipfile

import pytest
from openpyxl import Workbook

from castlist.text_aligner import tables
from castlist.text_aligner.cast_file import read_cast_file
from castlist.text_aligner.scripts.dialogue_list import read_dialogue_list
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from castlist_core.records.text import CastMember
from tests.text_aligner.samples import file, invented_dialogue

ROWS = [["Character", "Dialogue"], ["Ann", "Well, hello."], ["Bo", "Go away."]]
SAID = [("Ann", "Well, hello."), ("Bo", "Go away.")]


def workbook(*sheets, edit=lambda book: None):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(saved := io.BytesIO())
    return TextFile("list.xlsx", saved.getvalue())


def archive(members):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return TextFile("list.xlsx", saved.getvalue())


def said(table):
    return [(" & ".join(speech.label.names), speech.text) for speech in read_dialogue_list(table).speeches]


@pytest.mark.parametrize(
    "text",
    [
        'Character,Dialogue\nAnn,"Well, hello."\nBo,Go away.',
        "Character,Dialogue\nAnn,Well, hello.\nBo,Go away.",
        'Speaker, Text\nAnn, "Well, hello."\nBo, Go away.',
        'Speaker,Text\n"Ann" ,"Well, hello." \nBo,Go away.',
        "sep=;\nPilot;;\n;;\nTC IN;ROLLE;DIALOG\n1;Ann;Well, hello.\n;;\n2;Bo:;Go away.",
        "Personnage\tRéplique\nAnn\tWell, hello.\nPersonnage\tRéplique\nBo\tGo away.",
        'Line|Character name|Text (English)\n1|Ann|"Well,\nhello."\n2|Bo|Go away.',
        "Name;Character;Dialogue\nJo Roe;Ann;Well, hello.\nAl Poe;Bo;Go away.",
        "Speaker|Text\nAnn|Well,&nbsp;hello.\nBo|Go away.",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text):
    assert said(file(text)) == SAID


def test_a_quote_between_tabs_never_swallows_rows():
    text = 'Speaker\tText\nAnn\t"To be\nBo\tor not"\nAnn\t"Yes," he said.'
    assert said(file(text)) == [("Ann", '"To be'), ("Bo", 'or not"'), ("Ann", '"Yes," he said.')]


def test_blank_cells_continue_the_speaker_and_the_scene():
    table = file(
        "Scene,Speaker,Text\nHall,Ann (V.O.),One.\nHALL.,,Two.\nAttic,Bo,Three.\n,,INT. SHED\n,,Four."
    )
    script = read_dialogue_list(table)
    assert [(script.scenes[s.scene].heading, s.label.names, s.label.off_screen) for s in script.speeches] == [
        ("Hall", ("Ann",), True),
        ("Hall", ("Ann",), True),
        ("Attic", ("Bo",), False),
        ("INT. SHED", (), False),
    ]


def test_every_visible_sheet_with_headings_is_read_in_order():
    def edit(book):
        book.worksheets[2].merge_cells("A2:A3")
        book.worksheets[3].sheet_state = "hidden"

    second = [ROWS[0], ["Cy", "Count."], [None, 42]]
    table = workbook([["Cover"]], [["Pilot"], [], *ROWS], second, ROWS, edit=edit)
    assert said(table) == [*SAID, ("Cy", "Count."), ("Cy", "42")]


@pytest.mark.parametrize(
    "other",
    [
        file('Ann: Name, rank and "number.\nBo: Text, me.'),
        file("ANN\tHello.\nBO\tGo away."),
        file("%PDF-1.7\n\0"),
        archive({"word/document.xml": "<document/>"}),
    ],
)
def test_other_scripts_are_left_to_other_readers(other):
    assert read_dialogue_list(other) is None


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (file("Speaker,Dialogue (EN),Dialogue (FR)\nAnn,Yes,Oui"), "could each hold the dialogue"),
        (file("Timecode,Qui,Text\n1,Ann,Yes"), "none of the columns .* holds the speaker"),
        (file('Speaker,Text\nAnn,"Yes\nBo,No'), "row 2 has a stray or unclosed quote"),
        (file('Speaker,Text\nAnn,"Yes\nBo,"No, no"'), "row 2 has a stray or unclosed quote"),
        (file("Speaker,Text,Note\nAnn,Yes, do,loud"), "row 2 has more cells"),
        (file("Timecode,Speaker\n1,Ann"), "none of the columns .* holds the dialogue"),
        (file("Speaker,Text\n"), "no dialogue"),
        (workbook(ROWS[1:]), "no sheet holds a dialogue list"),
        (archive({"xl/workbook.xml": "<workbook/>"}), "damaged"),
        (archive({"xl/workbook.xml": "<a>" * 100}), "nested"),
        (archive({"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), "entities"),
    ],
)
def test_a_doubtful_list_is_refused_with_the_cause(table, cause):
    with pytest.raises(RefusedInput, match=cause):
        read_dialogue_list(table)


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_TAGS"])
def test_a_workbook_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 5)
    with pytest.raises(RefusedInput, match="more than the 5 "):
        read_dialogue_list(workbook(ROWS))


@pytest.mark.parametrize("saved", [workbook, lambda rows: file("\n".join(map(",".join, rows)))])
def test_short_rows_count_for_the_width_of_the_headings(saved):
    rows = [ROWS[0] + ["Note"] * 16_000, *[ROWS[2]] * 3200]
    with pytest.raises(RefusedInput, match="span more than the 50,000,000 cells"):
        read_dialogue_list(saved(rows))


@pytest.mark.parametrize("read", [read_dialogue_list, read_cast_file])
def test_a_text_that_is_stored_once_counts_for_every_cell_that_shows_it(read):
    with zipfile.ZipFile(io.BytesIO(workbook(ROWS).content)) as saved:
        members = {name: saved.read(name).decode() for name in saved.namelist()}
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    rows = '<row><c t="s"><v>0</v></c></row>' * 300
    members |= {
        "[Content_Types].xml": members["[Content_Types].xml"].replace(
            "</Types>", f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
        ),
        "xl/sharedStrings.xml": f"<sst {space}><si><t>{'Hello. ' * 4500}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>",
    }
    with pytest.raises(RefusedInput, match="more than the 8,388,608 characters"):
        read(archive(members))


@pytest.mark.parametrize("seed", range(12))
def test_any_dialogue_survives_any_order_of_columns_and_any_separator(seed):
    chance = random.Random(seed)
    dialogue = [
        (name, line.replace(" ", chance.choice([" ", ", ", "; ", ' " ', " | "]), 1))
        for name, line in invented_dialogue(seed, 20)
    ]
    order = chance.sample(range(3), 3)
    rows = [("Speaker", "Dialogue", "TC"), *((*speech, "10:00:00:00") for speech in dialogue)]
    rows = [[row[at] for at in order] for row in rows]
    csv.writer(text := io.StringIO(), delimiter=chance.choice(",;\t|")).writerows(rows)
    assert said(file(text.getvalue())) == said(workbook(rows)) == dialogue


def test_a_cast_file_gives_names_aliases_actors_and_ids():
    text = """\
        Name,Pilot
        Character,Display name,Aliases,Played by,EIDR,Notes
        ANN,Ann Lee,"Lee, Ann; Annie",Jo Roe,0042,checked
        ,,Nan,,
        Bo,,,,
        """
    assert read_cast_file(file(text)) == (
        CastMember(
            name="Ann Lee", aliases=("ANN", "Lee, Ann", "Annie", "Nan"), actor="Jo Roe", ids={"EIDR": "0042"}
        ),
        CastMember(name="Bo"),
    )


def test_an_id_in_a_workbook_keeps_the_zeros_that_it_shows():
    def edit(book):
        book.worksheets[0]["B2"].number_format = "00000"

    members = read_cast_file(workbook([["Name", "Id"], ["Ann", 42], ["Bo", "007"], ["Cy", 9.0]], edit=edit))
    assert [member.ids["Id"] for member in members] == ["00042", "007", "9"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Alias\nAnn,Doc\n\nBo,DOC", "'DOC' is claimed by Ann in row 2 and by Bo in row 4"),
        ("Name,Alias\nAnn,Bo\nBo,", "'Bo' is claimed by Ann in row 2 and by Bo in row 3"),
        ("Name,Actor\nAnn,Jo\nAnn,Al", "'Jo' in row 2 and 'Al' in row 3"),
        ("Name,Actor\nAnn,Jo\n,Al", "row 3 has no name"),
        ("Name,Character\nJo,Ann", "'Name' and 'Character'"),
        ("Name,Id,Id\nAnn,1,2", "two columns are headed 'Id'"),
        ("Name,Actor\nAnn;Jo\nBo;Al", "row 2 is parted by ';'"),
        ("Ann,Jo", "a column headed `Name`"),
    ],
)
def test_a_doubtful_cast_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(RefusedInput, match=cause):
        read_cast_file(file(text))
