"""Which handler serves which events."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from castlist_core import events
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import Pack, Service
from castlist_core.stage import Handler, Stage
from castlist_core.worker.guard import guarded


@dataclass(frozen=True)
class _Loader:
    """Imports a handler, in the process that will run it."""

    service: Service
    function: str
    arguments: Mapping[str, object] = field(default_factory=dict)

    def __call__(self) -> Handler:
        module = importlib.import_module(f"castlist.{self.service.replace('-', '_')}.stage")
        instead = module.withdraw_episode if self.service is Service.NAMER else None
        return guarded(partial(getattr(module, self.function), **self.arguments), instead)


def stages(models: ModelFolder, default_pack: Pack) -> dict[Service, Stage]:
    """In the order of the flow. Text comes before picture, so that one worker refuses a script early."""

    def stage(service: Service, function: str, *consumes: type[events.Event], **arguments: object) -> Stage:
        return Stage(service, consumes, _Loader(service, function, arguments))

    flow = (
        stage(Service.GATEWAY, "start_run", events.EpisodeSubmitted, default_pack=default_pack),
        stage(Service.TEXT_ALIGNER, "align_dialogue", events.RunStarted, events.VideoScanned),
        stage(Service.SHOT_DETECTOR, "detect_shots", events.RunStarted, models=models),
        stage(Service.FACE_TRACKER, "track_faces", events.SegmentCut, models=models),
        stage(Service.LANDMARK_DESCRIPTOR, "describe_faces", events.FacesTracked, models=models),
        stage(Service.SPEAKER_DETECTOR, "detect_speakers", events.FacesDescribed),
        stage(
            Service.NAMER,
            "name_episode",
            events.TextAligned,
            events.VideoScanned,
            events.SpeechDetected,
            events.EpisodeRevised,
            events.StageFailed,
        ),
    )
    return {stage.service: stage for stage in flow}
