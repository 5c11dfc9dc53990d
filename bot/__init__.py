"""Scramble: word games on Discord.

The only public Python name is `bot.app.create_bot`. Every other module here and in `cogs` and `wordlists`
is private, and may change in any release.
"""

__all__: list[str] = []
