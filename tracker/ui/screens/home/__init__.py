"""The front door: the fight under way, the parties, what is prepared and what was played."""
