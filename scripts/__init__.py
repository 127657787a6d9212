"""Tools for working on dreamtrack: screenshots, generated files, fuzzing."""
