"""Generated secrets, in a private file. `make up` runs this before anything is installed."""

import os
import secrets
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

SECRETS = ("CASTLIST_TOKEN", "CASTLIST_S3_ACCESS_KEY", "CASTLIST_S3_SECRET_KEY")


def new_secret() -> str:
    return secrets.token_hex(20)


def write_variables(path: Path, variables: Mapping[str, str]) -> None:
    """In a form that both a shell and Compose read. The file must not exist, or it would keep its mode."""
    with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.writelines(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())


if __name__ == "__main__":
    write_variables(Path(sys.argv[1]), {name: new_secret() for name in SECRETS})
