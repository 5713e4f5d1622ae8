"""The algorithms of the published systems, which only `--method` selects."""
