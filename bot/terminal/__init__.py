"""The games and tools in a terminal."""
