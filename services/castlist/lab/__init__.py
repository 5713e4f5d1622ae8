"""Measuring results against the truth, and training what the methods need."""
