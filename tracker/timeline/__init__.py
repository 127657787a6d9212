"""A character is a first sheet and what has happened to them, in order. Nothing here touches a file."""
