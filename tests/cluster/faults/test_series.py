import uuid

import httpx2

from castlist_core.records.runs import Episode
from castlist_core.topics import NAMES
from tests.cluster.faults.names import folded


def faces(cluster, episode):
    cluster.settle()
    events = folded(cluster.messages(NAMES, episode)).values()
    return {event["name"]: event["character"] for event in events if event["type"] == "face.named"}


def test_a_rename_reaches_the_topic_and_then_the_series_other_episodes(
    cluster, producer, short_cut, environment
):
    series = uuid.uuid4().hex
    first, second = (producer.submit(short_cut, Episode(series=series, episode=name)) for name in "12")
    ids = faces(cluster, first)
    renamed = {"Ortiz": ids["Nova"], "Marlow": ids["Marlow"]}

    answer = httpx2.post(
        f"{cluster.running('gateway')[0].url}/v1/corrections",
        headers={"Authorization": f"Bearer {environment['CASTLIST_TOKEN']}"},
        json={**first.model_dump(), "revision": 1, "action": "rename", "character": "Nova", "name": "Ortiz"},
        timeout=60,
    )

    assert (answer.json()["revision"], faces(cluster, first)) == (2, renamed)
    assert faces(cluster, second) == ids
    assert cluster.castlist("rename", "--series", series) == ["1: unchanged", "2: revision 2"]
    assert faces(cluster, second) == renamed
