"""Families of rules: the region of parameters in which the members are improving."""
