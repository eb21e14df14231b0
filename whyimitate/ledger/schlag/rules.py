"""The rules that the checks of several sections draw on, for payoffs in [0, 1]."""

from counterexamples.round_claims import PROPORTIONAL
from symbolic.model.rule import Rule

REVIEWING = Rule("proportional-reviewing")
OBSERVATION = Rule("proportional-observation")
READIEST = Rule("1 - max(x - y, 0)")
"""The dominant rule that switches most."""
IMITATE_IF_BETTER = Rule("imitate-if-better")

DOMINANT = (PROPORTIONAL, REVIEWING, OBSERVATION, READIEST)
