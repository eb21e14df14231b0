"""Counterexamples to a Python function, whose values carry rounding errors."""
