"""How a character goes from fight to fight: what each fight changed, and combining that with the rest."""
