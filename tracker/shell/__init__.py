"""The `dreamtrack` command. Only what opens a screen imports the UI, and so Textual."""
