"""A short generated episode, with its subtitles, its script and the right answers."""
