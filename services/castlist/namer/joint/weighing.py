"""The `joint` method: every track named at once, from faces, editing and text."""

from collections.abc import Sequence

import numpy as np

from castlist.namer.answers import Answer, answers_from
from castlist.namer.joint.casting import Casting, Options, cast
from castlist.namer.joint.evidence.context import Pairs, curve
from castlist.namer.joint.evidence.episode import Evidence
from castlist.namer.joint.evidence.faces import max_by, sum_by
from castlist.namer.joint.grouping import group_by_face
from castlist.namer.settings import NamingSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.footage import SpeechActivity
from castlist_core.records.text import AlignedText

_MAX_HOSTS = 1000  # only the largest groups can take in others, which bounds time and memory
_MAX_MERGES = 12


def name_jointly(
    sightings: Sequence[Sighting],
    text: AlignedText,
    speech: SpeechActivity | None,
    settings: NamingSettings,
) -> list[Answer]:
    return weigh(Evidence.of(sightings, text, speech, settings), settings) if sightings else []


def weigh(evidence: Evidence, settings: NamingSettings) -> list[Answer]:
    groups = group_by_face(evidence.likenesses, evidence.pairs, settings.faces, settings.sure_match)
    belonging = np.ones(len(groups))  # the probability that a track's group is really its own
    for merges_left in range(_MAX_MERGES, -1, -1):
        groups = _by_size(groups, evidence.likenesses.weight)
        casting = cast(_options(groups, evidence, settings))
        hosts, probability = _merges(casting, groups, evidence.pairs, settings.join)
        if not merges_left or (hosts == np.arange(len(hosts))).all():
            break
        belonging *= probability[groups]
        groups = hosts[groups]
    return answers_from(casting.names[groups] * belonging[:, None], groups, evidence, settings.answer)


def _by_size(groups: Integers, weights: Floats) -> Integers:
    """The same groups, numbered from 0 for the largest."""
    _, dense = np.unique(groups, return_inverse=True)
    order = np.argsort(-np.bincount(dense, weights), kind="stable")
    ranks: Integers = np.argsort(order)[dense]
    return ranks


def _options(groups: Integers, evidence: Evidence, settings: NamingSettings) -> Options:
    sizes = np.bincount(groups)
    heights, scores = (max_by(groups, values) for values in (evidence.heights, evidence.scores))
    # A group's tracks mostly share a scene, so being in it counts less than once for each.
    presence = sum_by(groups, evidence.presence) / np.sqrt(sizes)[:, None]
    prominence = (heights / settings.lead_height).clip(max=1)
    clarity = max_by(groups, evidence.likenesses.weight)
    attendance = evidence.attendance.shares(groups).clip(min=settings.text.absent)
    doubt = curve(scores, settings.doubtful_face)[:, None]
    text = sum_by(groups, evidence.speaking) + settings.text.in_scene * presence
    background = settings.background * np.log(prominence * clarity)[:, None]
    text = _diminishing(text, settings.text.saturation) + doubt
    main = settings.speaking_part + 2 * np.log(prominence[:, None] * attendance)
    if evidence.recall:
        scripted, odds = main.shape[1], evidence.recall.odds(groups, evidence.names, settings.faces)
        unscripted = settings.speaking_part + 2 * np.log(prominence[:, None])
        main = np.column_stack([main, np.tile(unscripted, len(evidence.names) - scripted)])
        likeness, memory = odds.clip(min=0), settings.memory
        weight = memory.second_opinion * (sizes[:, None] >= memory.witnesses)
        main += (1 - weight) * likeness
        text += weight * likeness
        # A part may have been recast, so memory never speaks against a name that the text has.
        text[:, scripted:] += odds[:, scripted:].clip(max=0)
    return Options(
        text=text,
        main=main,
        hosts=_host_odds(groups, evidence, settings) - settings.newcomer + background,
    )


def _diminishing(odds: Floats, scale: float) -> Floats:
    return np.sign(odds) * scale * np.log1p(np.abs(odds) / scale)


def _host_odds(groups: Integers, evidence: Evidence, settings: NamingSettings) -> Floats:
    """(groups, hosts) log odds that a group is more of a larger one."""
    sizes = np.bincount(groups)
    shape = (len(sizes), min(len(sizes), _MAX_HOSTS))
    likenesses = evidence.likenesses.summed(groups)
    pairs = evidence.pairs
    group, host = groups[pairs.tracks].T
    kept = (host < group) & (host < shape[1])
    cells, closeness = (group[kept], host[kept]), pairs.closeness[kept]

    # The prior follows who is on screen around that time, and a little who is on screen at all.
    around = np.zeros(shape)
    np.add.at(around, cells, closeness * evidence.likenesses.weight[pairs.tracks[kept, 1]])
    around = around / sizes[:, None] + likenesses.weight[: shape[1]] / likenesses.weight.sum()
    around **= settings.habit
    prior = np.log(around / around.sum(axis=1, keepdims=True))

    context = np.full(shape, -np.inf)
    np.maximum.at(context, cells, pairs.odds[kept])
    odds: Floats = (
        prior + likenesses.evidence(likenesses[: shape[1]], settings.faces) + np.nan_to_num(context, neginf=0)
    )
    odds[np.triu_indices(shape[0], m=shape[1])] = -np.inf
    odds[group[kept & pairs.together], host[kept & pairs.together]] = -np.inf
    return odds


def _merges(casting: Casting, groups: Integers, pairs: Pairs, threshold: float) -> tuple[Integers, Floats]:
    """Each group's new group, and the probability that it belongs there. The surest merge first."""
    hosts, probability = np.arange(len(casting.hosts)), np.ones(len(casting.hosts))
    rivals: list[set[int]] = [set() for _ in hosts]
    for group, other in groups[pairs.tracks[pairs.together]].tolist():
        rivals[group].add(other)
    best = casting.hosts.max(axis=1)
    hosting: set[int] = set()
    for group in np.argsort(-best, kind="stable")[: (best >= threshold).sum()].tolist():
        host = int(casting.hosts[group].argmax())
        if hosts[host] == host and group not in hosting and group not in rivals[host]:
            hosts[group], probability[group] = host, best[group]
            rivals[host] |= rivals[group]
            hosting.add(host)
    return hosts, probability
