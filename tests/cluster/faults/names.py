"""The `names` topic as a subscriber sees it, in a form in which two episodes can be compared."""

import msgpack

# What differs between two runs of the same files.
_OWN = ("series", "episode", "character", "revision", "thumbnail", "result")


def folded(messages):
    """The last event of each key that has not been withdrawn."""
    last = {message.key.decode(): message.value for message in messages}
    return {key: msgpack.unpackb(value) for key, value in last.items() if value is not None}


def comparable(events, episode):
    """Folded events of one episode, without its id, its revision and its keys in the store."""

    def general(event):
        fields = {name: value for name, value in event.items() if name not in _OWN}
        if "live" in fields:
            fields["live"] = [key.removeprefix(episode.path) for key in fields["live"]]
        return fields

    return {key.removeprefix(episode.path): general(event) for key, event in events.items()}
