"""A distribution as bars."""

from tracker.analysis.forecast import histogram, percent
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line


def chart_lines(shares: dict[int, float], width: int, height: int) -> list[Line]:
    bars = histogram(shares, max(2, height))
    labels, tallest = max(len(label) for label, _ in bars), max(share for _, share in bars)
    return [
        (
            (f"{label:>{labels}} {percent(share):>4} ", "dim"),
            *draw.bar(share / tallest, width - labels - 6, "accent"),
        )
        for label, share in bars
    ]
