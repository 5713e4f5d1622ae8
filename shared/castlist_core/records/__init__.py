"""What the services store for one another."""
