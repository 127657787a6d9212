"""The simulator and the designer on screen, and the party's chance in the header."""
