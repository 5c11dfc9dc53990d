"""What a teacher should teach again, and to whom."""
