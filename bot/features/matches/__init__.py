"""Class channels compete on the same words."""
