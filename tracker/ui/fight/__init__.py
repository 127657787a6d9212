"""The fight screen: its panels, and the questions that keys ask."""
