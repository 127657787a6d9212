"""What is saved, as plain data, and the text and numbers that it is made of. It knows no rule."""
