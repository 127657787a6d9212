"""The rules that every game shares, and the contract that a game fills in."""
