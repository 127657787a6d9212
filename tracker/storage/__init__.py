"""Everything on disk: saves, the library, and files that GMs bring and take."""
