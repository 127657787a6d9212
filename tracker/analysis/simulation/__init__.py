"""Playing a fight many times over, and finding fights that come out as wanted.

The rules of play are run once for each different sheet (`shared_sheets.py`) and blow (`strikes.py`), over
every way that the dice can fall. A run then only draws from those results, and keeps count of the wounds.
"""
