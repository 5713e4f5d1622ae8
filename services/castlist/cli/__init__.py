"""The `castlist` command: arguments and terminal output, nothing else."""
