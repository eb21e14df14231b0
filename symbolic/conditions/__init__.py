"""Pointwise claims: each one holds, fails at a point, or is undecided."""
