from castlist.app.local.backend import name_locally
from castlist.app.request import Request
from castlist.episodes.log import newest_named
from castlist_core.keys import EpisodeKeys
from castlist_core.results.result import result_of
from castlist_core.settings import Method


def test_a_papers_method_gives_the_same_result_on_kafka_as_locally(
    cluster, producer, short_cut, models, tmp_path
):
    episode = producer.submit(short_cut, method="everingham-svm")
    request = Request(
        short_cut.video,
        subtitles=short_cut.subtitles,
        script=short_cut.script,
        method=Method.EVERINGHAM_SVM,
    )
    local = name_locally(request, tmp_path, models=models)
    cluster.outcome(episode)

    served = result_of(cluster.store, newest_named(cluster.store, EpisodeKeys.of(episode)))

    assert served.method is Method.EVERINGHAM_SVM
    assert {track.evidence.exemplar for track in served.tracks} >= {"Nova", "Marlow"}
    assert [(t.name, t.confidence, t.boxes) for t in served.tracks] == [
        (t.name, t.confidence, t.boxes) for t in local.tracks
    ]
