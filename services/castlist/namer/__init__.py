"""Names for the tracks, from everything that the other services found."""
