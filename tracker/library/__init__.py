"""Characters, foes, gear, parties and encounters: what outlives a fight."""
