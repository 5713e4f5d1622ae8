"""The one place that wires stages to adapters."""
