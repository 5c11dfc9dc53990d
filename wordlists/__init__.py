"""Private. The built-in word lists, as ordinary files."""
