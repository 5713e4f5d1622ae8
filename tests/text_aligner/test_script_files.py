import random
import textwrap
import zipfile
from io import BytesIO

import pytest

from castlist.text_aligner import archives
from castlist.text_aligner.scripts import pdf_rows, pdf_trial
from castlist.text_aligner.scripts.reader import read_script
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from tests.text_aligner.samples import invented_dialogue

TALK = [("ANN", "Is the door locked?"), ("BO", "You had the key."), ("ANN", "I gave it back.")]


def read(content):
    return read_script(
        TextFile("pilot", content.encode() if isinstance(content, str) else content), LayoutSettings()
    )


def said(content):
    return [(" & ".join(speech.label.names), speech.text) for speech in read(content).speeches]


def headings(content):
    return [scene.heading for scene in read(content).scenes[1:]]


def pdf(*pages, drawn="", trailer=""):
    """Each page is the text of a typed sheet: ten columns and six rows to the inch, from its corner."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for page in pages:
        stream = drawn + "".join(
            f"BT /F 12 Tf {7.2 * (len(line) - len(line.lstrip())):.1f} {780 - 12 * row} Td"
            f" <{line.strip().encode().hex()}> Tj ET\n"
            for row, line in enumerate(page.split("\n"))
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{at} 0 R" for at in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{at} 0 obj\n{content}\nendobj\n" for at, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def sheet(number, *lines):
    return "\n".join(["", "", f"{'':15}THE BOATHOUSE - Blue draft{number:>30}.", "", "", "", *lines])


def typed(name, words):
    return [" " * 37 + name, *(" " * 25 + line for line in textwrap.wrap(words, 35)), ""]


def archive(members):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in members.items():
            writer.writestr(name, content)
    return packed.getvalue()


def docx(body):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    style = '<w:style w:styleId="a1"><w:name w:val="Character"/></w:style>'
    return archive(
        {
            "word/document.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {namespace}>{style}</w:styles>",
        }
    )


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def row(*cells):
    return "<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr>"


def each(write):
    return lambda talk: "".join(write(name, words) for name, words in talk)


def in_word(write, around="{}"):
    return lambda talk: docx(around.format(each(write)(talk)))


def as_final_draft(talk):
    note = '<ScriptNote><Paragraph Type="Dialogue"><Text>Too long?</Text></Paragraph></ScriptNote>'
    body = "".join(
        f'<Paragraph Type="Character"><Text>{name}</Text></Paragraph><Paragraph Type="Dialogue">{note}'
        f"<Text>{words[:2]}</Text><Text>{words[2:]}</Text></Paragraph>"
        for name, words in talk
    )
    return f"<FinalDraft><Content>{body}</Content></FinalDraft>"


def as_pdf(talk):
    lines = [" " * 15 + "INT. HALL - DAY", "", *(line for speech in talk for line in typed(*speech))]
    return pdf(*(sheet(at // 50 + 1, *lines[at : at + 50]) for at in range(0, len(lines), 50)))


FORMATS = {
    "Fountain": lambda talk: "Title: Keys\n\n" + each("@{}\n(low)\n*{}* [[louder?]]\n\n".format)(talk),
    "FDX": as_final_draft,
    "PDF": as_pdf,
    "DOCX with styles": in_word(
        lambda name, words: (
            paragraph(name, '<w:pStyle w:val="a1"/>')
            + paragraph("low", '<w:pStyle w:val="Parenthetical"/>')
            + paragraph(words, '<w:pStyle w:val="Dialogue"/>')
        )
    ),
    "DOCX with indents": in_word(
        lambda name, words: (
            paragraph(name, '<w:ind w:left="3168"/>')
            + paragraph(words, '<w:ind w:left="1440"/>')
            + paragraph("A gull lands.")
        )
    ),
    "DOCX with empty paragraphs": in_word(lambda name, words: paragraph(name) + paragraph(words) + "<w:p/>"),
    "DOCX with tracked changes": in_word(
        lambda name, words: (
            f"<w:p>{run(name + ': ')}<w:del>{run('No.')}</w:del><w:ins>{run(words)}</w:ins></w:p>"
        )
    ),
    "DOCX with bold names": in_word(
        lambda name, words: f"<w:p>{run(name, '<w:b/>')}{run(' ' + words)}</w:p>"
    ),
    "DOCX table": in_word(lambda name, words: row("10:00:01:12", name, words), "<w:tbl>{}</w:tbl>"),
    "CSV": lambda talk: "Character,Dialogue\n" + each("{},{}\n".format)(talk),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("write", FORMATS.values(), ids=FORMATS)
def test_every_format_gives_back_the_dialogue_that_was_written_in_it(write, seed):
    talk = [(name.upper(), words) for name, words in invented_dialogue(seed, 40)]
    assert said(write(talk)) == talk


@pytest.mark.parametrize("write", FORMATS.values(), ids=FORMATS)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(write):
    chance = random.Random(0)
    whole = write(TALK)
    for _ in range(25):
        content = bytearray(whole.encode() if isinstance(whole, str) else whole)
        content[chance.randrange(len(content))] = chance.randrange(256)
        try:
            assert said(bytes(content))
        except RefusedInput as refusal:
            assert refusal.file == "pilot"


def test_a_shooting_script_reads_as_if_it_had_no_pages():
    first = [
        f"{'12A':>10}     BACK ON THE JETTY{'12A':>40}",
        "",
        " " * 37 + "ANN",
        f"{'':25}Is the door{'*':>40}",
    ]
    first += [" " * 37 + "(MORE)", "", " " * 60 + "(CONTINUED)"]
    second = [f"{'12A':>10}     CONTINUED: (2){'12A':>40}", "", *typed("ANN (CONT'D)", "locked?")]
    second += [f"{'':22}BO{'ANN':>32}", f"{'':15}You had the key.{'I gave it back.':>30}"]
    watermark = "BT /F 60 Tf .7 .7 -.7 .7 200 560 Tm (COPY) Tj ET\n"
    script = pdf(sheet(1, *first), sheet(2, *second), drawn=watermark)
    assert said(script) == TALK
    assert headings(script) == ["BACK ON THE JETTY"]


def test_a_transcript_in_a_pdf_runs_on_over_the_page():
    first, second = ["ANN: Is the door locked?", "BO: You had"], ["the key.", "ANN: I gave it back."]
    assert said(pdf(sheet(1, *first), sheet(2, *second))) == TALK


def test_fountain_leaves_out_what_the_writer_cut_or_forced_to_be_action():
    script = (
        "# Act one\n\n.THE JETTY #2-B#\n\n/*\nCY\nCut this.\n*/\n\n!BANG\nA door slams.\n\n"
        "@McNab\n~Row, _row_\n  \nyour \\*boat.\n\nBO ^\nNo.\n\n> THE END <\n"
    )
    assert said(script) == [("McNab", "Row, row your *boat."), ("BO", "No.")]
    assert headings(script) == ["THE JETTY"]


def test_a_transcript_with_stars_for_emphasis_is_not_taken_for_fountain():
    assert said("Title: Keys\n\nAnn: I *never* lose them.\nBo: No.")[-1] == ("Bo", "No.")


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
REFUSED = {
    "OCR": pdf(""),
    "needs a password": pdf("ANN: Hello.", trailer=LOCK),
    "PDF is damaged": b"%PDF-1.4\n1 0 obj",
    "1000 pages": pdf(*[""] * 1001),
    "RTF is not read; save it as DOCX": rb"{\rtf1 Ann: Hello.\par}",
    "old .doc": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512),
    "damaged or cut short": docx(paragraph("Ann: Hello."))[:-30],
    "neither a Word document": archive({"content.xml": "<a/>"}),
    "2000 files": archive({str(at): "" for at in range(2001)}),
    "nested more than": docx("<w:sdt>" * 100 + "</w:sdt>" * 100),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(cause):
    with pytest.raises(RefusedInput, match=f"^pilot: .*{cause}"):
        read(REFUSED[cause])


@pytest.mark.parametrize(("limit", "value"), [("MAX_SECONDS", 0.2), ("MAX_BYTES", 100 * 2**20)])
def test_a_pdf_whose_drawing_costs_too_much_is_refused(monkeypatch, limit, value):
    monkeypatch.setattr(pdf_trial, limit, value)
    page = "ANN: Is the door locked?\nBO: You had the key.\nANN: I gave it back."
    assert len(said(pdf(page))) == 3
    with pytest.raises(RefusedInput, match="more time or memory"):
        read(pdf(page, drawn="0 0 9 9 re S " * 600_000))


def test_a_pdf_with_too_much_text_on_all_its_pages_together_is_refused(monkeypatch):
    monkeypatch.setattr(pdf_rows, "MAX_CHARACTERS", 30)
    with pytest.raises(RefusedInput, match="more than the 30 characters"):
        read(pdf(*["ANN: Hello."] * 3))


def test_a_zip_bomb_is_refused_even_if_it_understates_its_size(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    bomb = archive({"word/document.xml": bytes(2**21)})
    with pytest.raises(RefusedInput, match="unpacks to more than the 1 MiB"):
        read(bomb)
    with pytest.raises(RefusedInput, match="damaged"):
        read(bomb.replace((2**21).to_bytes(4, "little"), (100).to_bytes(4, "little")))


def test_a_real_screenplay_reads_alike_as_fountain_fdx_and_pdf(real_data):
    compared = 0
    for fountain in real_data.glob("formats/*/*.fountain"):
        if fountain.stem in ("extended-characters", "forced-action", "scene-numbers"):
            with pytest.raises(RefusedInput, match="no speakers"):
                read(fountain.read_bytes())
            continue
        for twin in filter(lambda path: path.exists(), map(fountain.with_suffix, (".fdx", ".pdf"))):
            assert said(twin.read_bytes()) == said(fountain.read_bytes()), twin.name
            compared += 1
    assert compared == 11


@pytest.mark.parametrize("name", ["fountain/boneyard", "fountain/notes", "*/SceneHeaders", "*/Transitions"])
def test_real_fountain_without_dialogue_has_no_speakers(real_data, name):
    with pytest.raises(RefusedInput, match="no speakers"):
        read(next(real_data.glob(f"formats/{name}.fountain")).read_bytes())


def test_a_typed_screenplay_with_stars_for_emphasis_keeps_its_columns():
    script = "      ANN              BO\n  Is it *locked*?    You had it.\n\n      ANN\n  No.\n"
    assert said(script) == [("ANN", "Is it *locked*?"), ("BO", "You had it."), ("ANN", "No.")]
