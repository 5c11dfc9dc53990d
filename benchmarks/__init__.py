"""Measures the bot against bare discord.py bots, on the stand-in Discord."""
