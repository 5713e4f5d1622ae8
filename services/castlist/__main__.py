"""The `castlist` program. It imports nothing slow before it can answer Ctrl-C."""

import sys

_INTERRUPTED = 130  # as a shell, and a command that has started, report SIGINT


def main() -> None:
    try:
        from castlist.cli import main as commands

        commands.main()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
