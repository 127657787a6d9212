"""The commands that every game has. Each is a rule and a `Command` record."""
