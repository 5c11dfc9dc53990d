"""What the bot posts and edits in channels, within Discord's rate limits."""
