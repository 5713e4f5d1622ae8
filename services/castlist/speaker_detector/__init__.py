"""When each face is speaking."""
