from castlist.episodes.cancellation import Cancellation, cancel
from castlist.episodes.status import State
from castlist_core.bus import Message
from castlist_core.events import read_event
from castlist_core.settings import Priority
from castlist_core.topics import NAMES, SUBMISSIONS
from tests.cluster.faults.producer import new_episode
from tests.cluster.faults.traps import Point


def test_a_promoted_episode_overtakes_a_backfill_scan_which_is_then_cancelled(
    cluster, producer, long_cut, short_cut, fault_free
):
    stuck = new_episode()
    trap = cluster.trap("shot-detector", Point.STORING, stuck, "/clips/00001")
    producer.submit(long_cut, stuck, priority="backfill")
    detector = cluster.caught(trap)
    waiting = producer.submit(short_cut, priority="backfill")
    cluster.until("both wait", lambda: detector.metrics().get('castlist_lag{priority="backfill"}') == 2)

    (first,) = cluster.messages(SUBMISSIONS, waiting)
    again = read_event(first.value).model_copy(update={"submission": "again", "priority": Priority.NORMAL})
    cluster.bus.publish([Message.of(again)])
    cluster.until("it is named", lambda: cluster.status(waiting).state is State.COMPLETE)
    assert cancel(Cancellation(**stuck.model_dump()), cluster.store).cancelled == [stuck.episode]
    trap.release()

    assert cluster.outcome(waiting) == fault_free[short_cut]
    assert (cluster.status(waiting).revision, cluster.messages("segments-backfill", waiting)) == (1, [])
    status = cluster.status(stuck)
    assert (status.state, status.progress["shot-detector"].done) == (State.CANCELLED, 2)
    assert len(cluster.messages("segments-backfill", stuck)) == 1
    assert cluster.messages(NAMES, stuck) == []
