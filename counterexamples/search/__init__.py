"""Counterexamples to order: two engines that search the bandits themselves, and know nothing of Theorem 1."""
