"""The second stage: lines of text to rows."""
