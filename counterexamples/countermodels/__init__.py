"""Models in which every assumption of a proof file holds and a claim does not."""
