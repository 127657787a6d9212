"""The entry point for `dreamtrack` and `python -m tracker`."""

import atexit
import gc

STARTING_THRESHOLD = 200_000
"""Starting up makes objects that live for good, so collecting as often as usual would only slow it."""


def main() -> None:
    gc.set_threshold(STARTING_THRESHOLD)
    atexit.register(gc.freeze)  # Spares the collection that Python would make on its way out.
    from tracker.shell.cli import run

    run()


if __name__ == "__main__":
    main()
