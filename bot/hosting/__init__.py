"""Private. The commands for whoever hosts the bot: run, setup, doctor, backup and restore."""
