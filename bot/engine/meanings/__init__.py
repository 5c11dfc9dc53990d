"""What the games that ask about meanings need: comparing two, and drawing wrong ones."""
