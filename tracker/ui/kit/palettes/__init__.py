"""The colours of each theme, by role."""
