"""What a user can ask, and the one place that wires stages to adapters."""
