"""The default method: every track named at once, from faces, editing and text."""
