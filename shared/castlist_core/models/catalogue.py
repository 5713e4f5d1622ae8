"""Every model file that castlist runs: its maker, licence, source and SHA-256."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from castlist_core.settings import Pack


@dataclass(frozen=True)
class Hub:
    """A repository on the Hugging Face hub."""

    repository: str


@dataclass(frozen=True)
class Wheel:
    """A wheel on the user's package index. It is opened as an archive, never installed."""

    requirement: str


@dataclass(frozen=True)
class ModelFile:
    maker: str
    licence: str
    source: Hub | Wheel
    path: str
    """Inside the source."""
    sha256: str

    @property
    def name(self) -> str:
        """The file's name in a models folder."""
        return PurePosixPath(self.path).name

    @property
    def block_quantised(self) -> bool:
        return self.path.endswith("int8bq.onnx")


YUNET = ModelFile(
    "OpenCV",
    "MIT",
    Hub("opencv/face_detection_yunet"),
    "face_detection_yunet_2023mar_int8bq.onnx",
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = ModelFile(
    "OpenCV",
    "Apache-2.0",
    Hub("opencv/face_recognition_sface"),
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
FACE_MESH = ModelFile(
    "Google",
    "Apache-2.0",
    Wheel("mediapipe==0.10.21"),
    "mediapipe/modules/face_landmark/face_landmark.tflite",
    "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
)
BLAZEFACE = ModelFile(
    "Google",
    "Apache-2.0",
    Wheel("mediapipe==0.10.21"),
    "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",
    "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
)
SILERO = ModelFile(
    "Silero",
    "MIT",
    Wheel("silero-vad==6.3"),
    "silero_vad/data/silero_vad_16k_sequence.onnx",
    "b8918bcf4e9e13870dd43a6eda22ab4faaa0afcb22b9c7cd6bc85900d30cffca",
)

PARTS = "parts-1"
"""Stands for the hash of the face descriptor that has no weights."""


@dataclass(frozen=True)
class ModelPack:
    """A model for each job."""

    detector: ModelFile
    identity: ModelFile | None
    """None for the parts-based descriptor."""
    landmarks: ModelFile = FACE_MESH
    speech: ModelFile = SILERO

    def __iter__(self) -> Iterator[ModelFile]:
        return filter(None, vars(self).values())

    @property
    def face_model(self) -> str:
        return self.identity.sha256 if self.identity else PARTS


PACKS = {Pack.STANDARD: ModelPack(YUNET, SFACE), Pack.BASIC: ModelPack(BLAZEFACE, None)}
