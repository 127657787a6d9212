"""Taking the whole data folder to another laptop."""
