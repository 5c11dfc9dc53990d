"""Measures the bot on the stand-in Discord, often against a bare discord.py bot."""
