"""Starting up: it opens the app or runs a subcommand, and turns any failure into one sentence."""

import gc
import io
import os
import sys
from pathlib import Path

from tracker.model.errors import Refusal
from tracker.model.text import clean
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import cannot_use


def open_app(path: Path | None, *, watch: bool = False, resume: bool = False) -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise Refusal("That opens a full screen, so it needs a terminal; in a script, use do and show.")
    from tracker.ui.app import launch

    launch(DataFolder(), path, watch=watch, resume=resume)


def resume_last_fight() -> None:
    open_app(DataFolder().last(), resume=True)


def _do_as_asked() -> None:
    if len(sys.argv) == 1 and "_DREAMTRACK_COMPLETE" not in os.environ:
        resume_last_fight()  # With nothing to parse, the GM need not wait for Click to load.
        return
    from tracker.shell.cli import main

    # `gob*` means combatants, and never the files that it happens to match.
    main(prog_name="dreamtrack", windows_expand_args=False)


def run() -> None:
    """No user sees a traceback: a refusal is one sentence, and a bug is one sentence and a report."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Left alone, Windows would write to a pipe or a file in its local code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        _do_as_asked()
        return
    except KeyboardInterrupt:
        message = "Aborted!"
    except Refusal as refusal:
        message = str(refusal)
    except OSError as error:
        message = cannot_use(error)
    except Exception as error:
        from tracker.storage.bug_report import report_bug

        message = report_bug(DataFolder().path, error, " ".join(sys.argv))
    finally:
        gc.freeze()  # Spares the collection that Python would make on its way out.
    print(clean(message), file=sys.stderr)
    sys.exit(1)
