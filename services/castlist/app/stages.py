"""Which handler serves which events."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from castlist.episodes.guard import guarded, stoppable
from castlist_core import events
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import Pack, Priority, Service
from castlist_core.stage import Handler, Queue, Stage

_CONSUMED: dict[Service, tuple[type[events.Event], ...]] = {
    Service.GATEWAY: (events.EpisodeSubmitted,),
    Service.TEXT_ALIGNER: (events.RunStarted, events.VideoScanned),
    Service.SHOT_DETECTOR: (events.RunStarted,),
    Service.FACE_TRACKER: (events.SegmentCut,),
    Service.LANDMARK_DESCRIPTOR: (events.FacesTracked,),
    Service.SPEAKER_DETECTOR: (events.FacesDescribed,),
    Service.NAMER: (
        events.TextAligned,
        events.VideoScanned,
        events.SpeechDetected,
        events.EpisodeRevised,
        events.StageFailed,
    ),
}


@dataclass(frozen=True)
class _Loader:
    """Imports a handler, in the process that will run it."""

    service: Service
    function: str
    arguments: Mapping[str, object] = field(default_factory=dict)

    def __call__(self) -> Handler:
        module = importlib.import_module(f"castlist.{self.service.replace('-', '_')}.stage")
        handler = partial(getattr(module, self.function), **self.arguments)
        if self.service is Service.NAMER:  # it works for the episode, whichever run an event is of
            return guarded(handler, module.withdraw_episode)
        return guarded(handler if self.service is Service.GATEWAY else stoppable(handler))


def stages(models: ModelFolder, default_pack: Pack) -> dict[Service, Stage]:
    """In the order of the flow. Text comes before picture, so that one worker refuses a script early."""

    def stage(service: Service, function: str, **arguments: object) -> Stage:
        return Stage(service, _CONSUMED[service], _Loader(service, function, arguments))

    flow = (
        stage(Service.GATEWAY, "start_run", default_pack=default_pack),
        stage(Service.TEXT_ALIGNER, "align_dialogue"),
        stage(Service.SHOT_DETECTOR, "detect_shots", models=models),
        stage(Service.FACE_TRACKER, "track_faces", models=models),
        stage(Service.LANDMARK_DESCRIPTOR, "describe_faces", models=models),
        stage(Service.SPEAKER_DETECTOR, "detect_speakers"),
        stage(Service.NAMER, "name_episode"),
    )
    return {stage.service: stage for stage in flow}


def queues(service: Service) -> list[Queue]:
    """A service's consumer groups, each with its topics: the normal one, then any for backfill."""
    normal = Queue(service.value, frozenset(kind.topic for kind in _CONSUMED[service]))
    twins = frozenset(topic.at(Priority.BACKFILL) for topic in normal.topics) - normal.topics
    return [normal, Queue(f"{service}-backfill", twins, Priority.BACKFILL)] if twins else [normal]
