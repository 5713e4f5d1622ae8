"""Who speaks when: subtitles aligned with a script."""
