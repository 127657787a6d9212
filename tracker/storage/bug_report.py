"""What happens to a bug: a report in a file, and one sentence for the GM."""

import sys
import tempfile
import time
import traceback
from pathlib import Path

from tracker import __version__


def report_bug(folder: Path, error: BaseException, doing: str) -> str:
    text = f"dreamtrack {__version__}, Python {sys.version}\nWhile: {doing}\n\n"
    text += "".join(traceback.format_exception(error))
    for place in (folder / "reports", Path(tempfile.gettempdir())):
        path = place / time.strftime("dreamtrack-bug-%Y%m%d-%H%M%S.txt")
        try:
            place.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(text)
        except OSError:
            continue
        return f"dreamtrack hit a bug, and the fight is as it was; the report is in {path}"
    return f"dreamtrack hit a bug ({type(error).__name__}), and the fight is as it was."
