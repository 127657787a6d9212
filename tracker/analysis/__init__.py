"""Exact odds and simulation, both by running the rules that play runs."""
