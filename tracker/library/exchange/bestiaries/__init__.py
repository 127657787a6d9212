"""Other tools' files of d20 creatures. Each format is read into a `Creature`, and that is made a sheet."""
