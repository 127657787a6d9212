"""What a game supplies, one job to a file. docs/adding-a-game.md walks through it."""
