"""Applying what editors have said."""
