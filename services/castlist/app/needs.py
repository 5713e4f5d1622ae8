"""What each service needs of Kafka and of the machine."""

from castlist.app.cluster.repair import REPLAY_GROUP
from castlist.app.stages import queues
from castlist_core.bus.kafka import Needs
from castlist_core.events import Topic
from castlist_core.settings import Priority, Service

WITH_MODELS = frozenset({Service.SHOT_DETECTOR, Service.FACE_TRACKER, Service.LANDMARK_DESCRIPTOR})

_REPORTS = (Topic.PROGRESS, Topic.DEAD_LETTERS)  # any worker may have a failure to tell
_OUTPUTS = {
    Service.GATEWAY: (Topic.SUBMISSIONS, Topic.RUNS),
    Service.SHOT_DETECTOR: (Topic.SEGMENTS,),
    Service.FACE_TRACKER: (Topic.TRACKS,),
    Service.LANDMARK_DESCRIPTOR: (Topic.FACES,),
    Service.NAMER: (Topic.NAMES,),
}


def needs_of(service: Service | None) -> Needs:
    """With None, those of all the services, and of the commands that replay and republish."""
    if service is None:
        needs = Needs(reads=frozenset({Topic.DEAD_LETTERS}), groups=frozenset({REPLAY_GROUP}))
        for each in Service:
            needs |= needs_of(each)
        return needs
    written = (*_OUTPUTS.get(service, ()), *_REPORTS)
    return Needs(
        reads=frozenset(topic for queue in queues(service) for topic in queue.topics),
        writes=frozenset(topic.at(priority) for topic in written for priority in Priority),
        groups=frozenset(queue.group for queue in queues(service)),
    )
