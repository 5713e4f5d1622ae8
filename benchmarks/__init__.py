"""Measurements of accuracy and speed. `docs/` quotes them."""
