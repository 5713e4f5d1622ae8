"""Faces followed through each shot."""
