"""A word's letters: folding, comparing, scrambling and showing them."""
