"""The entry point for `dreamtrack` and `python -m tracker`."""

import gc


def main() -> None:
    # Starting up makes only objects that live for good, so collecting during it is wasted time.
    gc.disable()
    from tracker.shell.start import run

    run()


if __name__ == "__main__":
    main()
