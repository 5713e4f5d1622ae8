"""Waiting on the main thread without missing a signal."""

SIGNAL_CHECK_SECONDS = 0.25
"""The longest that the main thread may block.

Python runs handlers there, but the kernel may give a signal to any thread, as it does when a stopped process
continues. The main thread is then not woken.
"""
