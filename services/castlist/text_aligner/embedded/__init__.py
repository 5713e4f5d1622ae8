"""Subtitle tracks inside a video, text or bitmap, read into cues."""
