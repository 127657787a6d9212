"""The course of an attack or a check."""
