"""The pipeline: a row for each stage.

Topics, consumer groups, permissions, cache keys, progress and "this segment is done" all derive from the
rows. A run carries its own steps, so that the layers below, and later releases, need no table to read it.
"""

import json
import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial, reduce
from operator import attrgetter, or_

from castlist.episodes.guard import guarded, of_this_version, stoppable
from castlist.episodes.publication import withdraw_episode
from castlist_core import events
from castlist_core.errors import RefusedInput
from castlist_core.events import Event
from castlist_core.keys import digest
from castlist_core.models.catalogue import PACKS
from castlist_core.models.folder import ModelFolder
from castlist_core.records.runs import Inputs, Step
from castlist_core.results.names import NamesEvent
from castlist_core.settings import Pack, Priority
from castlist_core.stage import Handler, Queue, Stage
from castlist_core.topics import Needs, at_priority


@dataclass(frozen=True)
class Product:
    """What a picture stage stores for each segment, and all that decides it."""

    name: str
    version: int
    """Raise it with any change to the stage's code that alters what it stores."""
    depends_on: tuple[str, ...] = ()
    """Attributes of a run's Inputs. Only their values count, never the names of their classes."""


@dataclass(frozen=True)
class StageRow:
    service: str
    handler: str
    """`module:function`, which takes an event and a store."""
    consumes: tuple[type[Event], ...]
    publishes: tuple[type[Event], ...]
    stores: Product | None = None
    loads: tuple[str, ...] = ()
    """Jobs of a ModelPack. A handler that has any takes the `models` folder too."""


# Text comes before picture, so that a single worker refuses a wrong script early.
ROWS = (
    StageRow(
        "gateway",
        "castlist.gateway.stage:start_run",
        consumes=(events.EpisodeSubmitted,),
        publishes=(events.EpisodeSubmitted, events.RunStarted, events.EpisodeRevised),
    ),
    StageRow(
        "text-aligner",
        "castlist.text_aligner.stage:align_dialogue",
        consumes=(events.RunStarted, events.VideoScanned),
        publishes=(events.TextAligned,),
    ),
    StageRow(
        "shot-detector",
        "castlist.shot_detector.stage:detect_shots",
        consumes=(events.RunStarted,),
        publishes=(events.SegmentCut, events.VideoScanned),
        stores=Product(
            "scratch/clips",
            version=1,
            depends_on=(
                *("video.identity", "is_portrait", "sound_language"),
                *("recipe.cuts", "recipe.segments", "recipe.looks_at_every_frame", "recipe.listens"),
            ),
        ),
        loads=("speech",),
    ),
    StageRow(
        "face-tracker",
        "castlist.face_tracker.stage:track_faces",
        consumes=(events.SegmentCut,),
        publishes=(events.FacesTracked,),
        stores=Product(
            "tracks", 2, ("recipe.tracker", "recipe.describes_faces", "recipe.describes_clothing")
        ),
        loads=("detector",),
    ),
    StageRow(
        "landmark-descriptor",
        "castlist.landmark_descriptor.stage:describe_faces",
        consumes=(events.FacesTracked,),
        publishes=(events.FacesDescribed,),
        stores=Product("descriptions", 2, ("recipe.descriptor", "landmark_finder", "face_model")),
        loads=("landmarks", "identity"),
    ),
    StageRow(
        "speaker-detector",
        "castlist.speaker_detector.stage:detect_speakers",
        consumes=(events.FacesDescribed,),
        publishes=(events.SpeechDetected,),
        stores=Product("speaking", 1, ("recipe.speaker",)),
    ),
    StageRow(
        "namer",
        "castlist.namer.stage:name_episode",
        consumes=(events.ProgressEvent,),
        publishes=(NamesEvent,),
    ),
)


@dataclass(frozen=True)
class Pipeline:
    rows: Sequence[StageRow]
    """In the order of the flow."""

    @property
    def services(self) -> list[str]:
        return [row.service for row in self.rows]

    def row(self, service: str) -> StageRow:
        if service not in self.services:
            raise RefusedInput(service, f"a service is one of {', '.join(self.services)}")
        return self.rows[self.services.index(service)]

    def stage(self, service: str, models: ModelFolder, default_pack: Pack) -> Stage:
        row = self.row(service)
        return Stage(service, row.consumes, partial(self._load, row, models, default_pack))

    def queues(self, service: str) -> list[Queue]:
        """A service's consumer groups, each with its topics: the normal one, then any for backfill."""
        normal = Queue(service, frozenset(kind.topic for kind in self.row(service).consumes))
        twins = frozenset(at_priority(topic, Priority.BACKFILL) for topic in normal.topics) - normal.topics
        return [normal, Queue(f"{service}-backfill", twins, Priority.BACKFILL)] if twins else [normal]

    def needs(self, service: str | None = None) -> Needs:
        """Of one service, or of all together."""
        if service is None:
            return reduce(or_, map(self.needs, self.services))
        # Any worker may have a failure to tell.
        written: list[type[Event]] = [*self.row(service).publishes, events.StageFailed, events.DeadLetter]
        return Needs(
            reads=frozenset(topic for queue in self.queues(service) for topic in queue.topics),
            writes=frozenset(at_priority(kind.topic, priority) for kind in written for priority in Priority),
            groups=frozenset(queue.group for queue in self.queues(service)),
        )

    def plan(self, inputs: Inputs) -> Inputs:
        """The inputs, with the steps that this version of castlist takes for them."""
        inputs = inputs.model_copy(update={"face_model": PACKS[inputs.pack].face_model, "steps": ()})
        for row in self.rows:
            inputs = inputs.model_copy(update={"steps": (*inputs.steps, *self._step(row, inputs))})
        return inputs.model_copy(update={"picture": _key(step.key for step in inputs.steps)})

    def _step(self, row: StageRow, inputs: Inputs) -> Iterator[Step]:
        """None unless the row has a product. Its key builds on the inputs' keys for earlier steps."""
        if not (product := row.stores):
            return
        feeders = {other.service for other in self.rows if _feeds(other, row)}
        earlier = [step.key for step in inputs.steps if step.service in feeders]
        models = [file and file.sha256 for file in (getattr(PACKS[inputs.pack], job) for job in row.loads)]
        values = [attrgetter(attribute)(inputs) for attribute in product.depends_on]
        yield Step(
            service=row.service,
            product=product.name,
            version=product.version,
            key=_key([earlier, product.name, product.version, values, models]),
            final=not any(other.stores and _feeds(row, other) for other in self.rows),
        )

    def _load(self, row: StageRow, models: ModelFolder, default_pack: Pack) -> Handler:
        """Import a handler, in the process that will run it, and put it under guard."""
        handler = pkgutil.resolve_name(row.handler)
        if row.loads:
            handler = partial(handler, models=models)
        if events.EpisodeSubmitted in row.consumes:  # it makes the runs
            return guarded(partial(handler, default_pack=default_pack, plan=self.plan, models=models))
        if NamesEvent in row.publishes:  # it works for the episode, whichever run an event is of
            return guarded(handler, withdraw_episode)
        if row.stores:
            handler = of_this_version(handler, lambda inputs: next(self._step(row, inputs)))
        return guarded(stoppable(handler))


def _feeds(row: StageRow, other: StageRow) -> bool:
    return any(issubclass(kind, other.consumes) for kind in row.publishes)


def _key(values: Iterable[object]) -> str:
    return digest(json.dumps(list(values), default=asdict).encode())


PIPELINE = Pipeline(ROWS)
