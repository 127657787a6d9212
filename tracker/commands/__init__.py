"""The commands that all games share, the parser, and the open fight that runs them."""
