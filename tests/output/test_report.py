import base64

import pytest
from selectolax.lexbor import LexborHTMLParser

from castlist.output.gallery import FACES_PER_PAGE, choose_galleries
from castlist.output.report import render_report
from castlist.output.timeline import TimeAxis
from castlist_core.records.base import Span
from castlist_core.records.text import Alignment, Turn
from castlist_core.results.result import Character, NamedTrack, Result, Video
from castlist_core.results.timecode import clock


def track(name, start, seconds=2.0, confidence=0.95):
    return NamedTrack(
        id=f"t{start}",
        name=name,
        start=start,
        end=start + seconds,
        confidence=confidence,
        speaking=(),
        boxes=((start, 0.4, 0.2, 0.1, 0.2),),
        thumbnail=f"faces/{start}",
    )


def turn(speakers, start, text="Hello.", seconds=2.0):
    return Turn(speakers=speakers, start=start, end=start + seconds, text=text)


def result(tracks=(), turns=(), **fields):
    names = [seen.name for seen in tracks if seen.name] + [name for said in turns for name in said.speakers]
    characters = [
        Character(
            name=name,
            screen_seconds=sum(seen.seconds for seen in tracks if seen.name == name),
            speaking_seconds=sum(said.seconds for said in turns if name in said.speakers),
            tracks=sum(seen.name == name for seen in tracks),
        )
        for name in dict.fromkeys(names)
    ]
    defaults = {
        "episode": "Pilot",
        "status": "complete",
        "missing": (),
        "revision": 1,
        "meta": {},
        "pack": "standard",
        "notes": (),
        "video": Video(frame_rate=25, name="pilot.mp4", seconds=1000, width=1280, height=720),
        "shots": (),
        "scenes": (),
        "alignment": Alignment(matched=0.58),
    }
    return Result(characters=characters, tracks=tracks, turns=turns, **defaults | fields)


def page_of(*args, **fields):
    """The parsed report, in which each picture holds its own key."""
    return LexborHTMLParser(render_report(result(*args, **fields), str.encode))


def texts(node, selector):
    return [" ".join(found.text().split()) for found in node.css(selector)]


def facts(node, selector):
    return dict(zip(texts(node, f"{selector} dt"), texts(node, f"{selector} dd"), strict=True))


def pictures(node, selector):
    sources = [image.attributes["src"] for image in node.css(f"{selector} img")]
    return [base64.b64decode(source.removeprefix("data:image/jpeg;base64,")).decode() for source in sources]


def starts(tracks):
    return [shown.start for shown in tracks]


class TestPage:
    def test_the_header_identifies_the_episode_and_its_source(self):
        page = page_of(series="Harbour", meta={"house id": "HX-7"})

        assert texts(page, "title") == ["Harbour: Pilot · castlist"]
        assert facts(page, ".masthead") == {
            "Video": "pilot.mp4",
            "Length": "16:40",
            "Picture": "1280 × 720",
            "Model pack": "standard",
            "Revision": "1",
            "house id": "HX-7",
        }

    def test_the_totals_count_names_doubts_and_matched_words(self):
        tracks = [track("Ann", 0), track("Ann", 5, confidence=0.6), track(None, 9, confidence=0.6)]

        assert facts(page_of(tracks, [turn(["Radio"], 0)]), ".totals") == {
            "Characters seen": "1",
            "Appearances named": "2 of 3",
            "Names worth a check": "1",
            "Subtitles matched to a speaker": "58%",
        }

    def test_a_character_has_their_own_faces_times_and_lines(self):
        tracks = [track("Ann", 10, seconds=70), track("Bob", 100)]
        turns = [turn(["Ann"], 20, "Mine."), turn(["Bob"], 30, "His."), turn(["Bob", "Ann"], 65, "Ours.")]
        page = page_of(tracks, turns)

        ann = page.css_first(page.css_first(".overview a").attributes["href"])

        assert texts(ann, "h3") == ["Ann"]
        assert facts(ann, ".figures") == {"On screen": "1:10", "Speaking": "0:04", "Appearances": "1"}
        assert pictures(ann, ".faces") == ["faces/10"]
        assert texts(ann, "details:not([open]) li > *") == ["0:20", "Mine.", "1:05", "Ours."]
        assert ann.css_first(".lane .seen").attributes["d"] == "M10 3h70v11H10z"
        assert ann.css_first(".lane .heard").attributes["d"] == "M20 16h2v5H20zM65 16h2v5H65z"

    def test_only_a_doubtful_face_is_marked_with_its_confidence(self):
        page = page_of([track("Ann", 0, confidence=0.799), track("Ann", 5, confidence=0.8)])

        assert pictures(page, ".doubtful") == ["faces/0"]
        assert texts(page, ".face mark") == ["79% sure"]

    def test_a_voice_with_no_face_is_heard_but_never_seen(self):
        page = page_of([track("Ann", 0)], [turn(["Radio"], 5, seconds=0.4)])

        section = page.css("main > section")[-1]

        assert texts(section, "h2, h3") == ["Heard but never seen", "Radio"]
        assert facts(section, ".figures") == {"Speaking": "<0:01"}

    def test_faces_and_lines_with_no_name_are_shown_apart(self):
        page = page_of([track("Ann", 0), track(None, 5)], [turn([], 5, "Who said that?")])

        assert pictures(page, "#unnamed") == ["faces/5"]
        assert texts(page.css("main > section")[-1], "h2, li p") == [
            "Lines with no speaker",
            "Who said that?",
        ]

    def test_missing_times_and_notes_come_before_the_names(self):
        missing = [Span(start=60.5, end=80.5)]
        page = page_of([track("Ann", 0)], status="partial", missing=missing, notes=["No sound."])

        assert texts(page, "h2")[:2] == ["Partial result", "Before you rely on these names"]
        assert texts(page, ".notice li") == ["1:00–1:21", "No sound."]
        assert len(page.css(".lane .missing")) == len(page.css(".lane")) == 2

    def test_a_video_with_no_faces_says_so_and_nothing_more(self):
        assert texts(page_of(), "h2") == ["No faces were found"]

    def test_a_video_with_no_faces_still_tells_who_speaks(self):
        page = page_of(turns=[turn(["Narrator"], 0)])

        assert texts(page, "h3") == ["Narrator"]
        assert "58% were matched" in texts(page, ".empty")[0]

    @pytest.mark.parametrize("text", ["<script>", """Ann "Red" onload='x' O'Hara""", "{{ 6 * 7 }} &amp; %s"])
    def test_users_text_stays_text(self, text):
        def page_with(words):
            video = Video(frame_rate=25, name=words, seconds=10, width=4, height=3, timecode=words)
            fields = {"series": words, "episode": words, "meta": {words: words}, "notes": [words]}
            return page_of([track(words, 0)], [turn([words], 0, words)], video=video, **fields)

        def markup(page):
            return [(node.tag, list(node.attributes)) for node in page.css("*")]

        page = page_with(text)

        assert markup(page) == markup(page_with("Ann"))
        assert texts(page, "h1, h3, .notice li, .lines p") == [text] * 4
        assert page.css_first(".face img").attributes["alt"] == f"{text} at 0:00, 95% sure"

    def test_the_page_loads_nothing_and_runs_nothing(self):
        page = page_of([track("Ann", 0), track(None, 5)], [turn(["Ann"], 0)])

        policy = page.css_first("meta[http-equiv=Content-Security-Policy]").attributes["content"]

        assert policy.startswith("default-src 'none'; img-src data:;")
        assert not page.css("script, link, [src]:not([src^='data:']), [href]:not([href^='#'])")
        assert "url(" not in page.html

    def test_a_long_film_gives_a_small_page_that_shows_everyone(self):
        tracks = [track(f"Extra {n}" if n < 50 else f"Lead {n % 50}", n / 3) for n in range(3000)]
        asked = []

        def thumbnail(key):
            asked.append(key)
            return bytes(4500)

        html = render_report(result(tracks), thumbnail)
        cards = LexborHTMLParser(html).css("article")

        assert len(asked) == len(set(asked)) == FACES_PER_PAGE
        assert len(html) < 5_000_000
        assert len(cards) == 100
        assert all(card.css(".face") for card in cards)


class TestGallery:
    def test_one_long_scene_does_not_crowd_out_the_rest_of_the_episode(self):
        tracks = [track("Ann", n * 10, seconds=9 if n < 12 else 1 + n % 2) for n in range(24)]

        shown = choose_galleries(tracks)["Ann"].sure

        assert starts(shown) == [0, 20, 40, 60, 80, 100, 130, 150, 170, 190, 210, 230]

    def test_the_least_sure_get_a_third_of_the_places(self):
        tracks = [track("Ann", n, confidence=0.99 - n / 100) for n in range(40)]

        gallery = choose_galleries(tracks)["Ann"]

        assert starts(gallery.doubtful) == [39, 38, 37, 36]
        assert (len(gallery.sure), gallery.doubts) == (8, 20)

    def test_someone_with_only_doubtful_tracks_is_still_shown(self):
        gallery = choose_galleries([track("Ann", 0, confidence=0.7), track("Ann", 5, confidence=0.6)])["Ann"]

        assert starts(gallery.doubtful) == [5, 0]
        assert gallery.portrait.start == 0


class TestTimeline:
    @pytest.mark.parametrize(
        ("spans", "bars"),
        [
            pytest.param([(20, 30), (10, 20), (12, 14)], [(100, 200)], id="touching spans join"),
            pytest.param([(50, 50.01)], [(500, 1)], id="a glimpse is still visible"),
            pytest.param([(-5, 1), (120, 130)], [(0, 10), (999, 1)], id="overruns stay inside"),
        ],
    )
    def test_spans_become_bars(self, spans, bars):
        assert TimeAxis(100).bars(Span(start=start, end=end) for start, end in spans) == bars

    @pytest.mark.parametrize(
        ("seconds", "ticks"),
        [
            (0, [0]),
            (12, [0, 2, 4, 6, 8, 10]),
            (379, [0, 60, 120, 180, 240, 300]),
            (86400, range(0, 86400, 10800)),
        ],
    )
    def test_the_axis_has_a_few_round_times(self, seconds, ticks):
        assert list(TimeAxis(seconds).ticks()) == list(ticks)


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [(-0.2, "0:00"), (123, "2:03"), (3599.9, "59:59"), (3600, "1:00:00"), (3723, "1:02:03")],
)
def test_a_clock_shows_hours_only_when_there_are_some(seconds, shown):
    assert clock(seconds) == shown
