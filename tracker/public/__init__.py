"""What the players know, as plain data, and how it is written out. `tracker.players` alone makes these."""
