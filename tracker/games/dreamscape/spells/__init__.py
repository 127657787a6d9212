"""DreamScape's magic: the budgets, building a spell until it ignites, and the commands for it."""
