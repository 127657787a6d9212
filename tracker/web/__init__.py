"""The players' phones. Nothing here is imported, and nothing listens, until the GM starts sharing.

It knows the fight only through `players/table.py`, and the library through `players/campaign.py`. A phone
sends no line of its own: it only chooses among what it was offered.
"""
