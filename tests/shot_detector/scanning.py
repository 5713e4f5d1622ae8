"""A scan with segments short enough for a test's few seconds of video."""

from castlist.shot_detector.listening import Listener
from castlist.shot_detector.scan import Scanner
from castlist_core.media.source import open_source
from castlist_core.methods import RECIPES
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import Method, SegmentSettings

SHORT = SegmentSettings(min_seconds=1.5, max_seconds=3, max_lead_in_seconds=2.5)


def scanned(path, models, method=Method.JOINT):
    with path.open("rb") as file, open_source(file, path.name) as container:
        scanner = Scanner(
            container, path.name, Listener(container, ModelFolder(models), None), SHORT, RECIPES[method]
        )
        return list(scanner.read()), scanner.scan()
