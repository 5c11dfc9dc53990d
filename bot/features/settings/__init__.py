"""Showing and changing a server's settings."""
