"""The figures of the lessons that respond to a reader. Each function returns one block."""
