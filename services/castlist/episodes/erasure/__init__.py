"""Erasing an episode, a series or a character, so that nothing can bring it back."""
