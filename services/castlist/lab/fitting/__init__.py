"""Fitting the namer's weights to labelled reels, and judging them on the show that was left out."""
