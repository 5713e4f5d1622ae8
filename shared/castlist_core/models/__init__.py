"""The pretrained networks: where they come from and how they are run."""
