"""From a file or a list's name to the deck that a game plays."""
