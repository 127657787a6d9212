"""dreamtrack: a terminal combat tracker."""

__version__ = "3.0.0"
