"""Running a model with OpenVINO, on one thread: castlist spreads over cores by processes."""

import functools
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from castlist_core.models.catalogue import ModelFile
from castlist_core.models.folder import ModelFolder, cache_folder
from castlist_core.records.arrays import Floats, Image

# OpenVINO's converter reports its own import over the network. The runtime does without it.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
import openvino as ov  # noqa: E402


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
        outputs: Sequence[Floats] = self._request.infer(
            inputs, share_inputs=True, share_outputs=True
        ).to_tuple()
        return outputs


@functools.lru_cache(maxsize=16)
def load_network(
    folder: ModelFolder, file: ModelFile, pictures: Pictures | None = None, *, exact: bool = True
) -> Network:
    """`exact` keeps 32-bit arithmetic. Without it, a CPU that has bfloat16 uses that."""
    core = _core()
    path = folder.file(file)
    if file.block_quantised:
        folded = cache_folder() / "networks" / f"{file.sha256}.onnx"
        if not folded.exists():
            from castlist_core.models.folding import fold_weights

            fold_weights(path, folded)
        path = folded
    model = core.read_model(path)
    if pictures:
        model = _taking(model, pictures)
    half = not exact and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    options = {
        "INFERENCE_NUM_THREADS": 1,
        "NUM_STREAMS": 1,
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_PRECISION_HINT": "bf16" if half else "f32",
    }
    return Network(core.compile_model(model, "CPU", options))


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
