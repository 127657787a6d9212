"""What may be shown of a fight, and to whom. The screens and the shell both draw from these."""
