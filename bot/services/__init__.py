"""Private. What the bot does, in plain values: no Discord types."""
