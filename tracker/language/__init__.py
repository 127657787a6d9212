"""The command language: reading a line, completing one, and the table of commands."""
