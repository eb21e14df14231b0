"""Small bandits to try, the simplest first. A candidate proves nothing until `witness.confirm` accepts it."""
