"""What is known of each track, with a file for each cue."""
