"""The automatic prover. It is not trusted: it proposes the lines of a proof, and the checker checks them.

`search.py` chooses among the methods, each of which has a module. `docs/automation.md` describes them.
"""
