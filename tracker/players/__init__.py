"""The one place where the GM's state becomes what the players know: the types of `tracker.public`.

Phones come in by `table.py` and `campaign.py`, the watch screen by `watching.py`, and the shell by
`fights.py`.
"""
