"""Small scheduling problems, and those on which the index policy fails."""
