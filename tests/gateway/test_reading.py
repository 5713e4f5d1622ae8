import pytest

from castlist.gateway.browsing import EPISODES_PER_SEARCH
from castlist_core.keys import RunKeys
from tests.gateway.runs import finish, start


def pages(api, route, **query):
    while True:
        page = api.get(f"/v1/{route}", params=query).json()
        yield page[route]
        if not page["next"]:
            return
        query["cursor"] = page["next"]


@pytest.mark.parametrize("name", ["..", "a/../b", "/", " ", "50% a+b&c=d?#", "two\nlines", "🎬" * 256])
@pytest.mark.parametrize("in_series", [True, False])
def test_every_id_works(api, store, name, in_series):
    ids = {"episode": name, "series": name} if in_series else {"episode": name}
    store.put("inputs/video", b"frames")
    accepted = api.post("/v1/submissions", json={**ids, "video": {"key": "inputs/video"}}).json()
    finish(store, start(store, **ids))
    assert api.get(accepted["url"]).json().items() >= {**ids, "revision": 1}.items()
    assert api.get("/v1/names.json", params=ids).json().items() >= {**ids, "revision": 2}.items()


def test_the_newest_result_stands_while_a_newer_run_works(api, store):
    first, second, _ = start(store), start(store), start(store)
    finish(store, first)
    finish(store, second)
    assert api.get("/v1/names.json?episode=one").content == store.get(RunKeys.of(second).result)
    assert api.get("/v1/names.json?episode=one&revision=1").content == store.get(RunKeys.of(first).result)
    absent = api.get("/v1/names.json?episode=one&revision=3")
    assert absent.status_code == 404
    assert absent.json() == {
        "detail": "episode: revision 3 of 'one', in no series, has no result",
        "code": "not-found",
    }


def test_users_text_stays_text_in_the_report(api, store):
    finish(store, start(store), seen=["<b>Ann</b>"])
    report = api.get("/v1/report.html?episode=one")
    assert "&lt;b&gt;Ann" in report.text
    assert "<b>Ann" not in report.text
    assert report.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_a_thumbnail_is_found_by_its_track_and_nothing_else_is(api, store):
    finish(store, start(store), seen=["Ann", "Bob"])
    found, *others = (
        api.get("/v1/thumbnail.jpg", params={"episode": "one", "track": track})
        for track in ("0000-001", "0000-002", "../stills/00000-000")
    )
    assert (found.content, found.headers["Content-Type"]) == (b"the face of Bob", "image/jpeg")
    assert [other.status_code for other in others] == [404, 422]


def test_a_series_lists_its_own_episodes_page_by_page(api, store):
    for episode in "abc":
        finish(store, start(store, episode, "Ward"))
    start(store, "b", "Ward"), start(store, "d", "Ward"), start(store, "elsewhere")
    api.post("/v1/submissions", json={"series": "Ward", "episode": "refused", "video": {"key": "inputs/no"}})
    listed = [
        [(each["episode"], each["newest_revision"], each["named_revision"]) for each in page]
        for page in pages(api, "episodes", series="Ward", limit=3)
    ]
    assert listed == [[("a", 1, 1), ("b", 2, 1), ("c", 1, 1)], [("d", 1, None)]]


@pytest.mark.parametrize("limit", [1, 2, 3, 200])
def test_a_characters_appearances_are_given_once_whatever_the_page_size(api, store, limit):
    finish(store, start(store, "a", "Ward"), seen=["Ann", "Bob", None, "Ann"], heard=["Ann"])
    finish(store, start(store, "b", "Ward"), seen=["Bob"])
    finish(store, start(store, "c", "Ward"), seen=["ANN"])
    finish(store, start(store, "d", "Other"), seen=["Ann"])
    paged = list(pages(api, "appearances", series="Ward", character="ann", limit=limit))
    found = [each for page in paged for each in page]
    assert [(each["episode"], each["type"], each["start"]) for each in found] == [
        ("a", "face.named", 0),
        ("a", "face.named", 3),
        ("a", "voice.named", 4),
        ("c", "face.named", 0),
    ]
    assert max(map(len, paged)) == min(limit, 4)
    assert list(pages(api, "appearances", series="Ward", character=found[0]["character"])) == [found]


def test_a_search_reads_only_a_few_episodes_for_each_page(api, store):
    for number in range(EPISODES_PER_SEARCH + 1):
        finish(store, start(store, f"{number:02}"), seen=["Ann" if number == EPISODES_PER_SEARCH else "Bob"])
    assert [len(page) for page in pages(api, "appearances", character="Ann")] == [0, 1]


def test_an_episode_that_is_revised_between_pages_starts_again(api, store):
    finish(store, start(store), seen=["Ann"] * 3)
    paged = pages(api, "appearances", character="Ann", limit=2)
    next(paged)
    finish(store, start(store), seen=["Bob", "Ann"])
    assert [(each["revision"], each["start"]) for each in next(paged)] == [(2, 1)]


@pytest.mark.parametrize("query", ["cursor=a.b.c", "limit=201", "serie=Ward"])
def test_a_slip_in_a_query_is_refused(api, query):
    assert api.get(f"/v1/episodes?{query}").status_code == 422
