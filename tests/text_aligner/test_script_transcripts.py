import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.scripts.reader import read_script
from castlist.text_aligner.settings import LayoutSettings
from tests.text_aligner.samples import file, invented_dialogue, srt, transcript

LINES = {
    "dash": "{} - {}\n",
    "long dash": "{}—{}\n\n",
    "brackets": "[{}] {}\n",
    "brackets and a colon": "[{}]: {}\n",
    "full-width brackets": "【{}】{}\n",
    "full-width colon": "{}：{}\n",
    "spaces": "{:10}{}\n",
    "time before": "[00:12:03] {}: {}\n",
    "span before": "0:12.5 - 0:14.0 {}: {}\n",
    "time above": "00:12:03\n{}: {}\n\n",
    "time after": "{} (12:03): {}\n",
    "time after, words below": "{}  12:03\n{}\n\n",
    "colour codes": "\x1b[1;32m{}\x1b[0m: {}\n",
    "Markdown": "**{}:** {}\n\n",
    "wiki markup": "* '''{}''': {}\n",
    "bold": "<p><b>{}</b> {}</p>",
    "bold with a dash": "<strong>{} </strong>- {}<br>",
    "bold above": "<p><b>{}</b><br>{}</p>",
    "bold with a note": "<p><b>{}</b> (low): {}</p>",
    "definition list": "<dl><dt>{}</dt>\n<dd>{}</dd></dl>",
    "wiki quotes": "<dl><dd><b>{}</b>: {}</dd></dl>",
    "wiki table": "<table><tr>\n<th><p>{}</p>\n</th>\n<td><p>{}<sup class=reference>1</sup></p></td></table>",
    "numbered table": "<table><tr><td>7<td>1:02<td>{}:<td>{}</table>",
    "navigation": "<div role=navigation>Next: Two</div><p>{}: {}</p><footer>Posted: May</footer>",
}


def read(text):
    return read_script(file(text), LayoutSettings())


def said(text):
    return [(" & ".join(speech.label.names), speech.text) for speech in read(text).speeches]


@pytest.mark.parametrize("names", ["Ann Bo Cy Di", "Аня Боря Юля Дима", "安娜 小波 老王 阿迪"])
@pytest.mark.parametrize("line", LINES.values(), ids=LINES)
def test_every_way_to_set_off_a_name_gives_back_the_dialogue(line, names):
    cast = dict(zip(["Ann", "Bo", "Cy", "Di"], names.split(), strict=True))
    talk = [(cast[name], words) for name, words in invented_dialogue(seed=1, speeches=30)]
    assert said("".join(line.format(*speech) for speech in talk)) == talk


def test_bold_names_with_and_without_colons_may_be_mixed():
    page = "<p><b>Ann:</b> Well?<p><b>Bo</b> One thing: no.<p><b>Ann</b> walks out."
    assert said(page) == [("Ann", "Well?"), ("Bo", "One thing: no."), ("", "Ann walks out.")]


@pytest.mark.parametrize("heading", ["Szene {}", "Escena {}: la cocina", "第{}场", "{}. INNEN. FLUR - TAG"])
def test_a_heading_in_another_language_is_known_by_its_shape(heading):
    headings = [heading.format(number) for number in (1, 2, 3)]
    script = read("".join(f"{line}\n\nAnn: Ja.\nBo: Nein.\n\n" for line in headings))
    assert [scene.heading for scene in script.scenes[1:]] == headings
    assert [speech.scene for speech in script.speeches] == [1, 1, 2, 2, 3, 3]


def test_numbered_extras_are_not_scenes():
    assert [name for name, _ in said("Guard 1: Halt.\nGuard 2: Stop.\nGuard 3: Wait.")] == [
        "Guard 1",
        "Guard 2",
        "Guard 3",
    ]


@pytest.mark.parametrize(
    "header",
    [
        "Log entry: 40112.5",
        "Broadcast: Monday 25th Jan, 1988\nCode: 1x02",
        "Log entry: Unknown\nOriginal Airdate: 1988-01-25",
    ],
)
def test_a_field_of_the_header_is_no_speaker(header):
    script = file(f"The Long Way\n{header}\n\n[Hall]\nAnn: 12\nBo: How many?\nCy: 13\nAnn: No.\nBo: Yes.")
    speeches = read_script(script, LayoutSettings()).speeches
    assert [name for speech in speeches for name in speech.label.names] == ["Ann", "Bo", "Cy", "Ann", "Bo"]


def test_a_first_line_that_ends_in_a_number_keeps_its_speaker():
    script = read_script(file("Cy: Room 12.\nAnn: Where?\nBo: Up.\nAnn: No.\nBo: Yes."), LayoutSettings())
    assert script.speeches[0].label.names == ("Cy",)


@pytest.mark.parametrize("narrator", ["Ann (2030)", "Ann (V.O.)", "Narrator"])
def test_a_narrator_is_unseen_and_leaves_the_others_on_screen(narrator):
    dialogue = [(narrator if name == "Bo" else name, line) for name, line in invented_dialogue(0, 40)]

    turns = align_text(srt(*(line for _, line in dialogue)), transcript(dialogue)).turns

    assert [turn.off_screen for turn in turns] == [name == narrator for name, _ in dialogue]
