"""The full-screen app. It is the only importer of Textual."""
