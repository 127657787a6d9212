"""The screens between one fight and the next: the end of a fight, and the party."""
