"""What becomes of a population over many rounds (Schlag 1998, Sections 10 and 11)."""
