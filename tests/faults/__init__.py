"""The unmodified `python -m bot run`, against the stand-in, while things go wrong around it."""
