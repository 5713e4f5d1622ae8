"""Reading what earlier releases stored. Each function takes a record's fields and gives today's."""

from typing import Any

_FACE_MODELS = {
    "standard": "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    "basic": "parts-1",
}
"""Those of the packs in 0.1.0 and 0.2.0, which recorded only the pack."""

_PRODUCTS = {
    "shot-detector": "scratch/clips",
    "face-tracker": "tracks",
    "landmark-descriptor": "descriptions",
    "speaker-detector": "speaking",
}


def with_face_model(fields: Any) -> Any:
    if not isinstance(fields, dict) or "face_model" in fields:
        return fields
    return {**fields, "face_model": _FACE_MODELS.get(str(fields.get("pack")))}


def with_steps(fields: Any) -> Any:
    """A run of version 1 kept the work of its four picture stages under one key."""
    if not isinstance(fields, dict) or "steps" in fields:
        return fields
    shared = {"version": 0, "key": fields.get("picture")}
    steps = [
        {"service": service, "product": product, "final": product == "speaking", **shared}
        for service, product in _PRODUCTS.items()
    ]
    return with_face_model({**fields, "steps": steps})
