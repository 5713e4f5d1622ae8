"""Times as a person reads them."""


def clock(seconds: float) -> str:
    """A time or a length as a player shows it, rounded down: `2:03`, or `1:02:03` from the first hour."""
    minutes, second = divmod(max(0, int(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
