"""Concrete models of the assumptions of a proof file, and of a claim's negation with them."""
