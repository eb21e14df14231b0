"""The trusted base. `rules.py` holds the only ways to make a theorem; the other modules serve it."""
