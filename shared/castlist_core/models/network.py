"""Running a model with OpenVINO, on one thread: castlist spreads over cores by processes."""

import functools
import hashlib
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from castlist_core.files import replacing
from castlist_core.models.catalogue import YUNET, ModelFile
from castlist_core.models.folder import ModelFolder, cache_folder
from castlist_core.records.arrays import Floats, Image

# OpenVINO's converter reports its own import over the network. The runtime does without it.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
import openvino as ov  # noqa: E402

_REWRITES = 2  # raise it with any change to how a model is read, so that compiled ones are not reused


@dataclass(frozen=True)
class Pictures:
    """A network's input: a batch of 8-bit pictures, and how the model wants their values scaled."""

    batch: int
    height: int
    width: int
    layout: str
    """The model's own: NCHW or NHWC."""
    mean: float = 0.0
    scale: float = 1.0


class Network:
    def __init__(self, compiled: Any) -> None:
        self._request = compiled.create_infer_request()

    def __call__(self, *inputs: Image | Floats) -> Sequence[Floats]:
        """The outputs in the model's order, valid until the next call."""
        return self._request.infer(inputs, share_inputs=True, share_outputs=True).to_tuple()


@functools.lru_cache(maxsize=16)
def load_network(
    folder: ModelFolder, file: ModelFile, pictures: Pictures | None = None, *, exact: bool = True
) -> Network:
    """`exact` keeps 32-bit arithmetic. Without it, a CPU that has bfloat16 uses that."""
    core, path = _core(), folder.file(file)
    half = not exact and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    options = {
        "INFERENCE_NUM_THREADS": 1,
        "NUM_STREAMS": 1,
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_PRECISION_HINT": "bf16" if half else "f32",
    }
    processor = core.get_property("CPU", "FULL_DEVICE_NAME")
    made_of = (file.sha256, _REWRITES, pictures, options, ov.__version__, processor)
    cached = cache_folder() / "networks" / hashlib.sha256(repr(made_of).encode()).hexdigest()
    with suppress(OSError, RuntimeError):  # it is absent or damaged
        return Network(core.import_model(cached.read_bytes(), "CPU", options))
    model = _read(file, path)
    compiled = core.compile_model(_taking(model, pictures) if pictures else model, "CPU", options)
    with suppress(OSError), replacing(cached) as draft:  # a cache that cannot be written only costs time
        draft.write_bytes(compiled.export_model().getvalue())
    return Network(compiled)


def _read(file: ModelFile, path: Path) -> Any:
    if not file.block_quantised:
        return _core().read_model(path)
    from castlist_core.models.folding import fold_weights, join_heads

    folded = fold_weights(path)
    return _core().read_model(join_heads(folded) if file == YUNET else folded)


@functools.cache
def _core() -> Any:
    return ov.Core()


def _taking(model: Any, pictures: Pictures) -> Any:
    sizes = {"N": pictures.batch, "H": pictures.height, "W": pictures.width, "C": 3}
    model.reshape([sizes[axis] for axis in pictures.layout])
    processor = ov.preprocess.PrePostProcessor(model)
    processor.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    processor.input().model().set_layout(ov.Layout(pictures.layout))
    steps = processor.input().preprocess().convert_element_type(ov.Type.f32)
    if pictures.mean:
        steps.mean(pictures.mean)
    if pictures.scale != 1:
        steps.scale(pictures.scale)
    return processor.build()
