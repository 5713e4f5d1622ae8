"""Decoding, with PyAV."""
