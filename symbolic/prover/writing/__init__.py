"""From the facts that a search has linked to lines that a person can read and the checker can check."""
