"""The third stage: rows to entries."""
