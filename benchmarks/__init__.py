"""Timings, each beside a baseline measured in the same run. Run them with ./bench."""
