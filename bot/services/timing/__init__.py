"""Dates, deadlines, and the time that the bot was away."""
