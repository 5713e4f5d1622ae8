"""The JSON Schema of the public events. `make schema` writes it to docs/."""

import json
from typing import Any

from pydantic.json_schema import models_json_schema

from castlist_core.events import EpisodeSubmitted
from castlist_core.results.names import EpisodeNamed, FaceNamed, VoiceNamed


def public_schema() -> dict[str, Any]:
    references, schema = models_json_schema(
        [
            (EpisodeSubmitted, "validation"),
            (FaceNamed, "serialization"),
            (VoiceNamed, "serialization"),
            (EpisodeNamed, "serialization"),
        ],
        title="castlist's public events",
    )
    # The types have defaults for these, which the wire cannot have.
    schema["$defs"]["EpisodeSubmitted"]["required"] += ["type", "v"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "oneOf": list(references.values()),
        **schema,
    }


if __name__ == "__main__":
    print(json.dumps(public_schema(), indent=2))
