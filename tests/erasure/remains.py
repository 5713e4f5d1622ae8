"""Searching every object's content for what was erased."""

from castlist.episodes.memory import Shares
from castlist.episodes.segments import stills_of
from castlist_core.keys import EPISODES, SERIES, PictureKeys
from castlist_core.records.faces import Crops, Descriptions, Tracks
from castlist_core.records.footage import Scan


def likeness(store, run, result, name=None):
    """The bytes of a character's crops, thumbnails, stills, descriptors and memory. Or everyone's."""
    keys, found = PictureKeys(run), []
    scan = store.read(keys.scan, Scan)
    wanted = {track.id: track for track in result.tracks if name in (None, track.name)}
    for index in range(len(scan.segments)):
        crops = store.find(keys.crops[index], Crops)
        for number, track in enumerate(store.read(keys.tracks[index], Tracks).tracks):
            if track.id in wanted:
                description = store.read(keys.descriptions[index], Descriptions).tracks[number]
                found += [face.tobytes() for face in description.faces]
                found += [store.get(keys.thumbnail(track.id)), track.backdrops.tobytes()]
                found += crops.tracks[number].faces[::10] if crops else ()
    for shot, key in stills_of(keys, scan):
        if any(shot.start <= track.start + 0.01 < shot.end for track in wanted.values()):
            found.append(store.get(key))
    if run.series:
        roles = Shares.read(store, run.series).standing[run.episode].roles
        found += [role.face.descriptor.tobytes() for role in roles if role.face and name in (None, role.name)]
    assert found and all(found)
    return found


def held(store, pieces, prefixes=(EPISODES, SERIES)):
    """How many of the pieces some object holds."""
    everything = b"".join(store.get(key) for prefix in prefixes for key in store.keys(prefix))
    return sum(piece in everything for piece in pieces)
