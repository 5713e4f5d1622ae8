"""The backend on this machine: a pool of processes and a folder."""
