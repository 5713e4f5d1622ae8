"""From a submission to a numbered run."""

from collections.abc import Callable
from pathlib import PurePosixPath

from castlist.episodes.log import append_run, decide, decision_on, failures_of, newest_run, unnamed_before
from castlist_core.errors import RefusedInput
from castlist_core.events import EpisodeSubmitted, Upload
from castlist_core.keys import INPUTS, SOURCE, EpisodeKeys, digest, is_plain
from castlist_core.records.base import pack
from castlist_core.records.runs import Decision, Input, Inputs, Receipt, Run, RunOptions
from castlist_core.settings import MAX_LANDMARKS_BYTES, MAX_TEXT_BYTES, Method, Pack
from castlist_core.store import Store
from castlist_core.store.identity import identify, input_info

Plan = Callable[[Inputs], Inputs]
"""Gives inputs their steps."""


def admit(submitted: EpisodeSubmitted, store: Store, default_pack: Pack, plan: Plan) -> Run:
    """The run that answers a submission. Its receipt makes the answer the same every time."""
    keys = EpisodeKeys.of(submitted)
    receipt_key = keys.receipt(submitted.submission)
    while True:
        # The log is read first, so that if another gateway gets ahead meanwhile, the entry is not free.
        newest = newest_run(store, keys)
        if receipt := store.find(receipt_key, Receipt):
            if receipt.revision is None:
                raise RefusedInput(submitted.submission, f"it was refused before: {receipt.refusal}")
            return store.read(keys.entry(receipt.revision), Run)
        try:
            run = _entered(submitted, newest, store, submitted.pack or default_pack, plan)
        except RefusedInput as refusal:
            store.create(receipt_key, pack(Receipt(refusal=str(refusal))))
            raise
        if run:
            store.create(receipt_key, pack(Receipt(revision=run.revision)))


def retry(run: Run, store: Store, plan: Plan) -> Run | None:
    """A new revision with the same inputs, or None if the run has been superseded by other ones."""
    submission = f"retry-{digest(run.id.encode())}"  # which no producer would choose
    while newest := newest_run(store, EpisodeKeys.of(run)):
        if newest.submission == submission:
            return newest
        if (newest.base or newest.revision) != (run.base or run.revision):
            break
        anew = {"revision": newest.revision + 1, "submission": submission, "priority": run.priority}
        kept = newest.model_dump(include={"series", "episode", "corrections"})
        append_run(store, Run(**kept, **anew, inputs=plan(newest.inputs)))
    return None


def _entered(
    submitted: EpisodeSubmitted, newest: Run | None, store: Store, model_pack: Pack, plan: Plan
) -> Run | None:
    """The newest run if it answers the submission, else a new one. None if its number was taken."""
    if newest and not newest.base and newest.submission == submitted.submission:
        return newest
    inputs = plan(_inputs(submitted, store, model_pack))
    if newest and newest.inputs == inputs and _is_sound(newest, store):
        return newest
    run = Run(
        series=submitted.series,
        episode=submitted.episode,
        revision=newest.revision + 1 if newest else 1,
        submission=submitted.submission,
        inputs=inputs,
        corrections=newest.corrections if newest else None,
        priority=submitted.priority,
    )
    if not append_run(store, run):
        return None
    for earlier in unnamed_before(store, run):
        if earlier.inputs.picture != inputs.picture:
            decide(store, earlier, Decision.SUPERSEDED)
    return run


def _is_sound(run: Run, store: Store) -> bool:
    return not failures_of(store, run) and decision_on(store, run) is not Decision.CANCELLED


def _inputs(submitted: EpisodeSubmitted, store: Store, model_pack: Pack) -> Inputs:
    """Still without what a Plan gives."""
    name = _checked_name(submitted.video, store)
    if submitted.portrait_of and (not submitted.series or submitted.method is not Method.JOINT):
        raise RefusedInput(name, "a reference photograph needs a series, and the default method")
    video = Input(key=submitted.video.key, name=name, identity=identify(store, submitted.video.key, name))

    def kept(upload: Upload | None, limit: int = MAX_TEXT_BYTES, kind: str = "text") -> Input | None:
        return _kept(upload, EpisodeKeys.of(submitted), store, limit, kind) if upload else None

    if landmarks := kept(submitted.landmarks, MAX_LANDMARKS_BYTES, "a landmark finder"):
        from castlist_core.records.finders import read_finder  # here, since it loads numpy

        read_finder(landmarks.name, store.get(landmarks.key), submitted.method)
    return Inputs(
        **submitted.model_dump(include=set(RunOptions.model_fields)),
        video=video,
        subtitles=kept(submitted.subtitles),
        script=kept(submitted.script),
        cast=kept(submitted.cast),
        landmarks=landmarks,
        pack=model_pack,
        face_model="",
        steps=(),
        picture="",
    )


def _kept(upload: Upload, keys: EpisodeKeys, store: Store, limit: int, kind: str) -> Input:
    """The run's own copy, so that the producer may replace the file at once."""
    name = _checked_name(upload, store)
    if input_info(store, upload.key, name).size > limit:
        raise RefusedInput(name, f"larger than the {limit // 2**20} MiB allowed for {kind}")
    content = store.get(upload.key)
    identity = digest(content)
    store.put(keys.text_input(identity), content)
    return Input(key=keys.text_input(identity), name=name, identity=identity)


def _checked_name(upload: Upload, store: Store) -> str:
    """What to call the file. Only a plain key under the inputs prefix, or an allowed source, has a name."""
    if not (upload.key.startswith(SOURCE) or (upload.key.startswith(INPUTS) and is_plain(upload.key))):
        raise RefusedInput(upload.key, f"a submission can name only objects under `{INPUTS}`, or in a source")
    store.check_input(upload.key)
    return upload.name or PurePosixPath(upload.key).name
