"""Landmarks, and descriptors of faces and clothing."""
