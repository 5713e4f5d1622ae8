"""What the episodes of a series teach each other."""
