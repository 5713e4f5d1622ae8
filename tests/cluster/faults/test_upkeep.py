from dataclasses import replace

from castlist.episodes.log import newest_run
from castlist.pipeline import PIPELINE
from castlist_core.keys import EpisodeKeys, PictureKeys
from castlist_core.topics import NAMES
from tests.admitting import under
from tests.cluster.faults.cluster import logged
from tests.cluster.faults.names import folded


def test_republish_rebuilds_a_deleted_names_topic(
    cluster, producer, long_cut, short_cut, fault_free, kafka_settings, admin
):
    def everything():
        return folded(cluster.bus.backlog("onlooker", NAMES))

    episode = producer.submit(short_cut)
    assert cluster.outcome(episode) == fault_free[short_cut]
    before, topic = everything(), kafka_settings.name(NAMES)
    admin.delete_topics([topic])
    cluster.until("the topic is gone", lambda: topic not in admin.list_topics())

    episodes = sum(event["type"] == "episode.named" for event in before.values())
    assert cluster.castlist("republish") == [f"Episodes published: {episodes}"]
    assert everything() == before
    assert cluster.outcome(producer.submit(long_cut, episode)) == fault_free[long_cut]


def test_an_episode_is_renamed_after_its_scratch_has_expired(
    cluster, producer, long_cut, short_cut, fault_free
):
    episode = producer.submit(replace(short_cut, script=long_cut.script))
    assert cluster.outcome(episode) != fault_free[short_cut]
    picture = PictureKeys(newest_run(cluster.store, EpisodeKeys.of(episode)))
    scratch, stored = (set(under(cluster.store, own)) for own in (picture.scratch, picture.folders))
    assert scratch

    sweeper = cluster.start("gateway", keep_scratch_hours=0)
    cluster.until("the scratch has expired", lambda: not under(cluster.store, picture.scratch))
    cluster.stop(sweeper)

    assert cluster.outcome(producer.submit(short_cut, episode)) == fault_free[short_cut]
    assert set(under(cluster.store, picture.folders)) == stored - scratch


def test_every_service_says_in_its_log_which_episode_it_handled(cluster, producer, short_cut):
    episode = producer.submit(short_cut)
    cluster.settle()
    for service in PIPELINE.services:
        (replica,) = cluster.running(service)
        subject = {"episode": episode.path} if service == "gateway" else {"run": f"{episode.path}/1"}
        assert logged(replica, service=service, level="info", message="done", **subject)
