"""What every game shares: dice, questions, the encounter, its history and the command record."""
