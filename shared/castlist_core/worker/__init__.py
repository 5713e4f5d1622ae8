"""The one worker, which runs any stage on any bus and store."""
