"""Which earlier saves a file came from, so that one copy can be told to be simply newer than another."""

REMEMBERED = 40

Descent = tuple[tuple[str, int], ...]
"""Each unbroken run of saves by one writer, oldest first: a random name, and the revision that it reached."""


def extended(descent: Descent, writer: str, revision: int) -> Descent:
    if descent and descent[-1][0] == writer:
        descent = descent[:-1]
    return (*descent[1 - REMEMBERED :], (writer, revision))


def descends_from(later: Descent, earlier: Descent) -> bool:
    """Whether `later` holds everything that `earlier` does. After very many writers, it cannot tell."""
    writer, revision = earlier[-1]
    return any(each == writer and reached >= revision for each, reached in later)
