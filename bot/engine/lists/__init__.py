"""A list as a game sees it: entries, decks, units, and playing it from its other side."""
