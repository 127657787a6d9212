"""dreamtrack: a terminal combat tracker."""

__version__ = "2.0.0"
