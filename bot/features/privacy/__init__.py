"""Exporting and erasing a person's or a server's data."""
