"""An editor's request, and its entry in the episode's log."""
