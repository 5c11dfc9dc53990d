"""The same words for a whole class, played in private until a due date."""
