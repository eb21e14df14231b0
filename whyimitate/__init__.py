"""Verify, refute and teach learning rules in bandits. This is the only import that users need."""

from importlib import import_module
from typing import TYPE_CHECKING

from whyimitate.installation import require_own_packages

if TYPE_CHECKING:
    from symbolic.errors import InputError as InputError
    from symbolic.errors import InternalError as InternalError
    from symbolic.model.bandit import Bandit as Bandit
    from symbolic.model.rule import Rule as Rule
    from whyimitate import strategies as strategies
    from whyimitate.api.batch import check_all as check_all
    from whyimitate.api.check import check as check
    from whyimitate.api.counterexamples import counterexamples as counterexamples
    from whyimitate.api.derive import derive as derive
    from whyimitate.api.dynamic import dynamic as dynamic
    from whyimitate.api.evaluate import evaluate as evaluate
    from whyimitate.api.falsify import falsify as falsify
    from whyimitate.api.game import game as game
    from whyimitate.api.gittins.bernoulli import gittins_bernoulli as gittins_bernoulli
    from whyimitate.api.gittins.bernoulli import gittins_table as gittins_table
    from whyimitate.api.gittins.branching import gittins_branching as gittins_branching
    from whyimitate.api.gittins.compare import gittins_compare as gittins_compare
    from whyimitate.api.gittins.failures import gittins_failures as gittins_failures
    from whyimitate.api.gittins.indices import gittins_indices as gittins_indices
    from whyimitate.api.gittins.normal import gittins_normal as gittins_normal
    from whyimitate.api.gittins.pandora import gittins_pandora as gittins_pandora
    from whyimitate.api.gittins.restless import gittins_restless as gittins_restless
    from whyimitate.api.gittins.search import gittins_search as gittins_search
    from whyimitate.api.gittins.whittle import gittins_whittle as gittins_whittle
    from whyimitate.api.recheck import recheck as recheck
    from whyimitate.api.rules import rules as rules
    from whyimitate.api.simulate import simulate as simulate
    from whyimitate.api.verify import verify as verify
    from whyimitate.teaching.exercises.api import exercises as exercises
    from whyimitate.teaching.exercises.marking import mark as mark
    from whyimitate.teaching.lessons.api import lessons as lessons

# Each name is imported on first use, so that no caller pays for libraries that it does not need.
_FUNCTIONS = "check counterexamples falsify evaluate simulate dynamic game derive verify recheck rules"
_GITTINS = "indices bernoulli branching normal restless search pandora whittle compare failures"
_HOMES = {
    **{name: f"whyimitate.api.{name}" for name in _FUNCTIONS.split()},
    **{f"gittins_{name}": f"whyimitate.api.gittins.{name}" for name in _GITTINS.split()},
    "gittins_table": "whyimitate.api.gittins.bernoulli",
    "Bandit": "symbolic.model.bandit",
    "InputError": "symbolic.errors",
    "InternalError": "symbolic.errors",
    "Rule": "symbolic.model.rule",
    "lessons": "whyimitate.teaching.lessons.api",
    "exercises": "whyimitate.teaching.exercises.api",
    "mark": "whyimitate.teaching.exercises.marking",
    "check_all": "whyimitate.api.batch",
    "strategies": "whyimitate.strategies",
}
__all__ = sorted(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require_own_packages()
        home = import_module(_HOMES[name])
        return home if home.__name__ == f"{__name__}.{name}" else getattr(home, name)

    def __dir__() -> list[str]:
        return __all__
