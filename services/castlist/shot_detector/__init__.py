"""The one read of the source: shots, segments and sound."""
