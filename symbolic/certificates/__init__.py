"""Proofs of piecewise-rational inequalities, as data that another program can check without search."""
