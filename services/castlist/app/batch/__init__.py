"""Many episodes at once: from a folder or a manifest to a status row for each."""
