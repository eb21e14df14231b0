"""Derivations: SymPy computes each formula from the definitions, and the steps are kept as data."""
