"""The most damaging bandit that can be found, and a proved bound on all the others."""
