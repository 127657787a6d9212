"""What every screen is made of: the canvas, keys, drawing, prompts and themes."""
