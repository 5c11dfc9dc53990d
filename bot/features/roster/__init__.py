"""Seeing and editing who is in a class."""
