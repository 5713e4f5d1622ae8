"""The stack that a user could assemble: PySceneDetect, then OpenCV's YuNet and SFace. It names nobody.

Usage: peer.py VIDEO DETECTOR.onnx RECOGNISER.onnx
"""

import sys

import cv2
from scenedetect import AdaptiveDetector, detect

_DETECTIONS_PER_SECOND = 4
_WIDTH = 640


def main(video: str, yunet: str, sface: str) -> None:
    cv2.setNumThreads(1)
    shots = detect(video, AdaptiveDetector())
    capture = cv2.VideoCapture(video)
    size = (
        _WIDTH,
        round(_WIDTH * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) / capture.get(cv2.CAP_PROP_FRAME_WIDTH)),
    )
    detector, recogniser = (
        cv2.FaceDetectorYN.create(yunet, "", size, 0.6),
        cv2.FaceRecognizerSF.create(sface, ""),
    )
    step, number, features = round(capture.get(cv2.CAP_PROP_FPS) / _DETECTIONS_PER_SECOND), 0, []
    while capture.grab():
        if number % step == 0:
            picture = cv2.resize(capture.retrieve()[1], size)
            faces = detector.detect(picture)[1]
            for face in () if faces is None else faces:
                features.append(recogniser.feature(recogniser.alignCrop(picture, face)))
        number += 1
    print(f"{len(shots)} shots, {len(features)} faces")


if __name__ == "__main__":
    main(*sys.argv[1:])
