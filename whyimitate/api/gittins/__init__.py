"""Gittins indices. Each module imports NumPy, SymPy or Z3 only in the calls that need them."""

from whyimitate.api.gittins.bernoulli import gittins_bernoulli, gittins_table
from whyimitate.api.gittins.branching import gittins_branching
from whyimitate.api.gittins.compare import gittins_compare
from whyimitate.api.gittins.failures import gittins_failures
from whyimitate.api.gittins.indices import gittins_indices
from whyimitate.api.gittins.normal import gittins_normal
from whyimitate.api.gittins.pandora import gittins_pandora
from whyimitate.api.gittins.restless import gittins_restless
from whyimitate.api.gittins.search import gittins_search
from whyimitate.api.gittins.whittle import gittins_whittle

__all__ = [
    "gittins_bernoulli",
    "gittins_branching",
    "gittins_compare",
    "gittins_failures",
    "gittins_indices",
    "gittins_normal",
    "gittins_pandora",
    "gittins_restless",
    "gittins_search",
    "gittins_table",
    "gittins_whittle",
]
