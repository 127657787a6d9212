"""dreamtrack: a terminal combat tracker."""

__version__ = "1.0.0"
