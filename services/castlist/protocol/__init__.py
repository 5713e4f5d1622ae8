"""What the gateway and its clients say to each other. Nothing here needs FastAPI."""
