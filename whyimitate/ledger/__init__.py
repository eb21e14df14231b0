"""The sources' statements, each with the check that settles it."""
