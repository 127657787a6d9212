"""The players' phones. Nothing here is imported, and nothing listens, until the GM starts sharing.

Whatever a phone is sent, errors included, is worked out from a copy of the fight with the secrets taken out
(`blind.py`). A phone sends no line of its own: it only chooses among what it was offered (`moves.py`).
"""
