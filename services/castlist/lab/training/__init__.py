"""Training a landmark finder, from annotated photographs or from any video."""
