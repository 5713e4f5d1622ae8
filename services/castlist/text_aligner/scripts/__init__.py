"""Script layouts, read into scenes of speeches and directions."""
