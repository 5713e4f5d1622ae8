import csv
import io
from fractions import Fraction

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium
from castlist_core.keys import PictureKeys, RunKeys
from tests.gateway.runs import TOKEN
from tests.namer.library import names

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=20_000)

SPEAKERS = ["Ann", "Bob"] * 4


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(gateway, browser):
    """No test may leave an exception, or a breach of the page's policy, behind."""
    faults = []
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda request: TOKEN in request.url and faults.append(request.url))
        yield page
    assert faults == []


@pytest.fixture
def review(page, gateway):
    def review():
        page.goto(f"{gateway}/review?series=Harbour&episode=pilot#token={TOKEN}")
        expect(page.locator("#list")).to_be_focused()
        return page

    return review


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def answer(page, key, text):
    """Open a dialog, and accept what the text finds."""
    press(page, key)
    page.keyboard.insert_text(text)
    press(page, "Enter")


def told(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def video(first_second):
    """36 s at two frames a second. Each shot of 3 s is brighter than the last."""
    file = io.BytesIO()
    with av.open(file, "w", "webm") as container:
        stream = container.add_stream("libvpx", 2, width=64, height=36)
        for index in range(72):
            frame = av.VideoFrame.from_ndarray(np.full((36, 64, 3), index // 6 * 20, np.uint8), "rgb24")
            frame.pts, frame.time_base = 2 * first_second + index, Fraction(1, 2)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return file.getvalue()


def shot_on_show(page):
    return page.evaluate("""async () => {
        const video = document.getElementById("video");
        if (video.seeking) await new Promise((done) => video.addEventListener("seeked", done));
        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
        canvas.drawImage(video, 0, 0);
        return Math.round(canvas.getImageData(0, 0, 1, 1).data[1] / 20);
    }""")


def test_a_name_given_while_watching_reaches_the_result_the_export_and_the_topic(review, library, store):
    store.put("inputs/pilot", video(first_second=10))
    page = review()
    expect(page.locator("#source")).to_be_empty()
    expect(page.locator(".box")).to_have_text(["Unknown 1"])
    start = int(page.inner_text("#clock").split()[0].removeprefix("0:"))
    assert shot_on_show(page) == start // 3 >= 8
    press(page, "Space")
    expect(page.locator("#clock")).not_to_contain_text(f"0:{start} /")

    answer(page, "n", "Cy")
    told(page, "Named 3 faces Cy.")
    assert names(library.result("pilot")) == [*SPEAKERS, "Cy", "Cy", "Cy", None]
    assert [getattr(event, "name", None) for event in library.published].count("Cy") == 3
    with page.expect_download() as download:
        answer(page, "e", "csv")
    assert download.value.suggested_filename == "Harbour-pilot-r2.csv"
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert sum("Cy" in row for row in csv.reader(file)) == 3

    library.add("pilot", library.pilot, video="another-encoding")
    expect(page.locator("#standing")).to_have_text("Revision 3")
    expect(page.locator("#roles th")).to_have_text(["Ann", "Bob", "Cy", "Unnamed faces"])


def test_every_correction_can_be_made_and_undone_by_keyboard(review, library):
    page = review()
    press(page, "a", "m")
    told(page, "Merged into one unknown person.")
    assert len({track.unknown for track in library.result("pilot").tracks[8:]}) == 1
    press(page, "]", "f")
    told(page, "Removed as not a face.")
    assert names(library.result("pilot")).count("Ann") == 3
    press(page, "u")
    told(page, "Undone: Removed")
    press(page, "y")
    told(page, "Named 1 face Ann.")
    answer(page, "r", "Anna")
    told(page, "Renamed Ann to Anna.")
    answer(page, "/", "bob")
    press(page, "Shift+ArrowRight", "s")
    told(page, "Split off")
    assert names(library.result("pilot")).count("Bob") == 2
    answer(page, "m", "an")
    told(page, "Merged Bob into Anna.")
    press(page, "Escape", "]", "w")
    told(page, "No longer Anna.")
    press(page, "v", "v")
    expect(page.locator("#list .row")).to_have_count(6)
    press(page, "End", "u")
    told(page, "Undone: Made faces one unnamed person.")
    actions = [correction.action for correction in library.result("pilot").corrections]
    assert actions == ["name", "rename", "split", "merge", "not-this-person"]


def test_stills_stand_in_for_a_video_that_cannot_be_played_and_a_line_can_be_found(review):
    page = review()
    expect(page.locator("#source")).to_have_text("Stills: this browser cannot play the video")
    answer(page, "/", "CAFE isn't")
    expect(page.locator("#list .row")).to_have_text(["0:09Bob The café isn’t open."])
    expect(page.locator("#still")).to_have_js_property("naturalWidth", 16)
    assert page.get_attribute("#still", "src").endswith("00000-003.jpg")
    press(page, "b")
    expect(page.locator(".box.current")).to_have_text("Bob")
    expect(page.locator(".reasons")).to_have_text("Seen to say 0:09 The café isn’t open.")


def test_markup_in_a_name_stays_text(review, library):
    name = '<script>alert(1)</script><img src="x">'
    page = review()
    press(page, "]")
    answer(page, "r", name)
    told(page, name)
    for part in ("#roles bdi", ".box", ".tile b", "#inspector h2", "#caption b"):
        expect(page.locator(part).filter(has_text=name).first).to_be_visible()
    assert page.locator("body script, img[src=x]").count() == 0


def test_another_editors_change_shows_up_and_is_not_overwritten(review, library):
    page = review()
    press(page, "n")
    library.correct("pilot", "name", groups=["unknown-1"], name="Cy")
    expect(page.locator("#news")).to_have_text("Another editor: Named a face Cy.")
    page.keyboard.insert_text("Di")
    press(page, "Enter")
    expect(page.locator("#alarm")).to_contain_text(
        "Not saved: another editor corrected this face in revision 2."
    )
    press(page, "u")
    told(page, "Nothing of yours")
    assert names(library.result("pilot"))[8:11] == ["Cy"] * 3


def test_the_door_asks_for_the_token_and_lists_the_episodes(page, gateway):
    page.goto(f"{gateway}/review?series=Harbour")
    page.get_by_label("Token").fill("wrong")
    press(page, "Enter")
    expect(page.locator("#door-problem")).to_have_text("The token is not the right one.")
    page.get_by_label("Token").fill(TOKEN)
    press(page, "Enter")
    page.get_by_role("link", name="pilot").click()
    expect(page.locator("#roles th")).to_have_text(["Ann", "Bob", "Unnamed faces"])
    assert page.url == f"{gateway}/review?series=Harbour&episode=pilot"


def test_of_3000_faces_only_those_in_reach_are_drawn_or_fetched(review, page, library, store):
    run, result = library.stored("pilot", library.pilot), library.result("pilot")
    tracks = tuple(
        result.tracks[0].model_copy(update={"id": str(n), "thumbnail": PictureKeys(run).thumbnail(str(n))})
        for n in range(3000)
    )
    tracks = tuple(
        t.model_copy(update={"confidence": 0.5, "start": n, "end": n + 1}) for n, t in enumerate(tracks)
    )
    crowded = result.model_copy(update={"tracks": tracks, "revision": run.revision})
    store.put(RunKeys.of(run).result, crowded.model_dump_json().encode())
    pictures = set()
    page.on("request", lambda request: ".jpg" in request.url and pictures.add(request.url))
    review()
    expect(page.get_by_role("button", name="To check 3,000")).to_be_visible()
    press(page, "End")
    expect(page.locator(".tile.current")).to_contain_text("49:59")
    expect(page.locator(".tile.current")).to_be_in_viewport()
    assert page.locator(".tile").count() <= 250 and len(pictures) <= 300
