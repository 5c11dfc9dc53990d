"""Private. The games and tools in a terminal."""
