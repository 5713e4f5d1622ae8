"""Every cue. Each gives terms of log odds, and `make fit` finds their weights."""

from castlist.namer.joint.evidence.editing import editing
from castlist.namer.joint.evidence.faces import faces
from castlist.namer.joint.evidence.prominence import prominence
from castlist.namer.joint.evidence.scenes import scenes
from castlist.namer.joint.evidence.speaking import speaking

CUES = (faces, editing, speaking, scenes, prominence)
