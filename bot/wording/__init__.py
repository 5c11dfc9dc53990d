"""Private. The engine's facts as sentences, which Discord and the terminal share."""
