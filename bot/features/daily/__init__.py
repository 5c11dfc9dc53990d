"""A word a day in a channel."""
