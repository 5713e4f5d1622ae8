"""Subtitle formats, read into cues and then into one utterance per voice."""
