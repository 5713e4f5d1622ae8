"""Ways to run the whole system. None of this is in the wheel."""
