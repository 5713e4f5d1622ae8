"""The system of docker-compose.yml as plain processes, for `make cluster`, the tests and the benchmarks."""

from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
HOME = ROOT / ".cluster"
LOOPBACK = "127.0.0.1"


class ClusterError(Exception):
    """Something could not be installed or started. The message says what to do."""
