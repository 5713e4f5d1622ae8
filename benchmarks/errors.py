"""A sheet of every true track that is missed or wrongly named, with the evidence for its answer."""

import base64
import json
from pathlib import Path
from typing import Any

import av
import cv2
import jinja2
import numpy as np

from benchmarks.measuring import Reel, scorer
from castlist.app.files import RESULT_FILE
from castlist_core.media.jpeg import to_jpeg

_WIDTH = 384
_PAGE = jinja2.Environment(autoescape=True).from_string(
    """<!doctype html><meta charset=utf-8><title>Errors</title>
<body style="display: flex; flex-wrap: wrap; gap: 1em; font: 14px sans-serif">
{% for truth, time, picture, track in errors %}<div style="width: 384px">
<img src="data:image/jpeg;base64,{{ picture }}"><br><b>{{ truth or "an extra" }}</b> at {{ time }} s:
{% if track %}{{ track.name or track.unknown }}, {{ track.confidence }}<br>Runners-up:
{% for other in track.runners_up %}{{ other.name }} {{ other.confidence }} {% else %}none{% endfor %}
{% if track.evidence.matches %}<br>Looks like track {{ track.evidence.matches }}{% endif %}
{% for turn in track.evidence.turns %}<br><q>{{ turns[turn].text }}</q>{% endfor %}
{% else %}missed{% endif %}</div>{% endfor %}"""
)


def write_error_sheet(reel: Reel, out: Path, sheet: Path) -> None:
    result = json.loads((out / RESULT_FILE).read_text())
    errors = []
    with av.open(reel.file("video")) as container:
        for truth in reel.truth["tracks"]:
            hits = scorer().hits_on(truth, result["tracks"])
            answer = scorer().answer(truth, hits)
            if not answer or answer[0] != scorer().key(truth["name"]):
                time, *box = truth["boxes"][len(truth["boxes"]) // 2]
                track = (
                    next(hit for hit in hits if scorer().key(hit["name"]) == answer[0]) if answer else None
                )
                errors.append((truth["name"], time, _picture(container, time, box), track))
    sheet.parent.mkdir(parents=True, exist_ok=True)
    sheet.write_text(_PAGE.render(errors=errors, turns=result["turns"]), encoding="utf-8")
    print(f"    {len(errors)} errors: {sheet}")


def _picture(container: Any, time: float, box: list[float]) -> str:
    container.seek(round(time * av.time_base))
    frame = next(frame for frame in container.decode(video=0) if frame.time >= time - 0.02)
    size = (_WIDTH, _WIDTH * frame.height // frame.width)
    image = cv2.resize(frame.to_ndarray(format="bgr24"), size, interpolation=cv2.INTER_AREA)
    cv2.rectangle(image, (np.array(box) * (size * 2)).astype(int).tolist(), (0, 255, 0))
    return base64.b64encode(to_jpeg(image)).decode()
