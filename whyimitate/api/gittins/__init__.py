"""Gittins indices. Each module imports NumPy, SymPy or Z3 only in the calls that need them."""
