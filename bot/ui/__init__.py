"""Private. What the cogs share: the client, replies, buttons, boards and the sender."""
