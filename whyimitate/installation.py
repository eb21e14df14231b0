"""Our two lower floors are packages with common names, which a user's own file can hide."""

from __future__ import annotations

import os
from functools import cache
from importlib.util import find_spec


@cache
def require_own_packages() -> None:
    root = os.path.dirname(os.path.dirname(__file__))
    for name in ("symbolic", "counterexamples"):
        spec = find_spec(name)
        found = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
        if found and os.path.realpath(found) != os.path.realpath(os.path.join(root, name, "__init__.py")):
            raise ImportError(f"{found} hides whyimitate's own package {name}. Rename it.")
