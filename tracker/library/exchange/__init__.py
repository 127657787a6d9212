"""Files that GMs bring and take: spreadsheets and TOML."""
