"""The first stage: bytes to text, or straight to rows for a format that has cells."""
