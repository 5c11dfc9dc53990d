"""Starting a game in a channel."""
