"""How a command is described, and what its rule is handed."""
