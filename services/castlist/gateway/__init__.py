"""The way in: submissions become numbered revisions of an episode."""
