"""Private. One cog for each game mode and each family of commands; every cog here is loaded."""
