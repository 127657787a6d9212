"""What a game supplies, one job to a file. docs/contributing/adding-a-game.md walks through it."""
