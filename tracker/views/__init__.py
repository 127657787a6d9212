"""What the GM is shown of a fight. The screens and the shell both draw from these."""
