"""docker-compose.yml, as Compose itself reads it. That needs no Docker engine."""

import json
import os
import subprocess
from collections.abc import Mapping
from typing import Any

from deploy.native import ROOT, ClusterError, programs


def compose_services(variables: Mapping[str, str]) -> dict[str, Any]:
    """Every service by name, validated, with `variables` and nothing else filled in."""
    file = ["--file", str(ROOT / "docker-compose.yml"), "--env-file", os.devnull]
    command = [str(programs.docker_compose()), *file, "config", "--format", "json"]
    compose = subprocess.run(command, env=variables, capture_output=True, text=True)
    if compose.returncode:
        raise ClusterError(f"Compose refuses docker-compose.yml: {compose.stderr}")
    return json.loads(compose.stdout)["services"]
