"""Payoff distributions that are not a list of payoffs: those with a name, and SciPy's."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from symbolic.errors import InputError
from symbolic.language.exact import holds_at, value_at
from symbolic.language.parser import parse
from symbolic.language.reading import read_number, read_term, split_outside_brackets
from symbolic.language.reals import Number, term_of, tidy
from symbolic.language.spellings import function_named
from symbolic.language.terms import Term, substitute

if TYPE_CHECKING:
    from numpy.random import Generator

    from symbolic.language.floats import Floats

TAIL = 1e-13
"""The chance that is left out at each end of a distribution."""
MAX_ATOMS = 2_000
FROM_SCIPY = "scipy.stats."
_LARGEST = 10**100
_CALL = re.compile(r"\s*((?:[A-Za-z_]\w*\.)*[A-Za-z_]+)\s*\((.*)\)\s*", re.DOTALL)


class _Family(NamedTuple):
    """Its name and the order of its parameters are those of NumPy's draws."""

    parameters: tuple[str, ...]
    condition: str
    mean: str


_FAMILIES = {
    "normal": _Family(("mean", "sd"), "sd >= 0", "mean"),
    "uniform": _Family(("a", "b"), "a < b", "(a + b)/2"),
    "beta": _Family(("a", "b"), "a > 0 and b > 0", "a/(a + b)"),
    "exponential": _Family(("mean",), "mean > 0", "mean"),
    "lognormal": _Family(("mu", "sigma"), "sigma >= 0 and abs(mu) + 10*sigma <= 200", "exp(mu + sigma^2/2)"),
}


@dataclass(frozen=True)
class NamedDistribution:
    family: str
    arguments: tuple[Term, ...]

    def __post_init__(self) -> None:
        family = _FAMILIES[self.family]
        if len(self.arguments) != len(family.parameters):
            raise InputError(f"cannot read {self}", hint=f"Write {_signature(self.family)}.")
        if self.parameters:
            return
        if not holds_at(parse(family.condition, "condition"), self._values):
            raise InputError(f"{_signature(self.family)} needs {family.condition}, unlike {self}")
        if max(map(abs, self._values.values())) > _LARGEST:
            raise InputError(f"the parameters of {self.family} are past the limit of 10^100")

    def __str__(self) -> str:
        return f"{self.family}({', '.join(map(str, self.arguments))})"

    @property
    def parameters(self) -> frozenset[str]:
        """The free ones."""
        return frozenset().union(*(argument.names for argument in self.arguments))

    def member(self, values: Mapping[str, Number]) -> NamedDistribution:
        terms = {key: term_of(value) for key, value in values.items()}
        return NamedDistribution(self.family, tuple(substitute(term, terms) for term in self.arguments))

    @cached_property
    def _values(self) -> dict[str, Number]:
        for parameter in sorted(self.parameters):
            hint = f"Give it a value, as in --set {parameter}=1. evaluate scans one free parameter."
            raise InputError(f"the arm {self} has the free parameter {parameter}", hint=hint)
        named = zip(_FAMILIES[self.family].parameters, self.arguments, strict=True)
        return {key: read_number(term, f"{key} in {self}") for key, term in named}

    @property
    def mean(self) -> Number:
        return tidy(value_at(parse(_FAMILIES[self.family].mean), self._values))

    @property
    def ends(self) -> tuple[Number | None, Number | None]:
        """None where it is unbounded."""
        if self.family == "uniform":
            return self._values["a"], self._values["b"]
        if self.family == "beta":
            return Fraction(0), Fraction(1)
        return None if self.family == "normal" else Fraction(0), None

    @property
    def atoms(self) -> tuple[Floats, Floats] | None:
        """Its one payoff, if it has no spread."""
        import numpy as np

        is_sure = self._values.get("sd") == 0 or self._values.get("sigma") == 0
        return (np.array([float(self.mean)]), np.ones(1)) if is_sure else None

    def quantiles(self, levels: Floats) -> Floats:
        import numpy as np
        from scipy import special

        first, last = self._first_and_last
        match self.family:
            case "uniform":
                payoffs = first + (last - first) * levels
            case "beta":
                payoffs = special.betaincinv(first, last, levels)
            case "exponential":
                payoffs = -first * np.log1p(-levels)
            case _:
                payoffs = first + last * special.ndtri(levels)
        return np.asarray(np.exp(payoffs) if self.family == "lognormal" else payoffs)

    def levels(self, payoffs: Floats) -> Floats:
        """The chance of paying no more than each."""
        import numpy as np
        from scipy import special

        first, last = self._first_and_last
        with np.errstate(all="ignore"):
            match self.family:
                case "uniform":
                    levels = (payoffs - first) / (last - first)
                case "beta":
                    levels = special.betainc(first, last, payoffs.clip(0, 1))
                case "exponential":
                    levels = -np.expm1(-payoffs / first)
                case "lognormal":
                    levels = special.ndtr((np.log(payoffs.clip(0)) - first) / last)
                case _:
                    levels = special.ndtr((payoffs - first) / last)
        return np.asarray(levels).clip(0, 1)

    @cached_property
    def _first_and_last(self) -> tuple[float, float]:
        values = list(self._values.values())
        return float(values[0]), float(values[-1])

    def draw(self, rng: Generator, count: int) -> Floats:
        drawn: Floats = getattr(rng, self.family)(*map(float, self._values.values()), size=count)
        return drawn


@dataclass(frozen=True)
class SciPyDistribution:
    frozen: Any

    def __post_init__(self) -> None:
        mean = self.frozen.mean()
        if getattr(mean, "ndim", 0) or not math.isfinite(mean):
            raise InputError(f"an arm needs one finite mean, but that of {self} is {mean}")

    def __str__(self) -> str:
        named = (f"{key}={value}" for key, value in self.frozen.kwds.items())
        return f"{FROM_SCIPY}{self.frozen.dist.name}({', '.join([*map(str, self.frozen.args), *named])})"

    @property
    def parameters(self) -> frozenset[str]:
        return frozenset()

    def member(self, values: Mapping[str, Number]) -> SciPyDistribution:
        return self

    @property
    def mean(self) -> Number:
        return _rounded(self.frozen.mean())

    @property
    def ends(self) -> tuple[Number | None, Number | None]:
        low, high = (_rounded(end) if math.isfinite(end) else None for end in self.frozen.support())
        return low, high

    @cached_property
    def atoms(self) -> tuple[Floats, Floats] | None:
        """The payoffs and chances of a discrete one."""
        import numpy as np

        if not hasattr(self.frozen.dist, "pmf"):
            return None
        if hasattr(self.frozen.dist, "xk"):  # it was made from a list of values
            listed = self.frozen.dist
            return listed.xk + (float(self.frozen.support()[0]) - listed.xk[0]), listed.pk
        first = self.frozen.ppf(TAIL)
        # SciPy would find the far end of a heavy tail by listing every payoff up to it.
        if not self.frozen.cdf(first + MAX_ATOMS - 0.5) >= 1 - TAIL:
            hint = "Cut off its tail and list the rest, as a dictionary from payoffs to chances."
            raise InputError(f"{self} has more payoffs than the limit of {MAX_ATOMS:,}", hint=hint)
        payoffs = np.arange(first, self.frozen.ppf(1 - TAIL) + 0.5)
        return payoffs, np.diff(self.frozen.cdf(payoffs + 0.5), prepend=0)

    def quantiles(self, levels: Floats) -> Floats:
        payoffs: Floats = self.frozen.ppf(levels)
        return payoffs

    def levels(self, payoffs: Floats) -> Floats:
        levels: Floats = self.frozen.cdf(payoffs)
        return levels

    def draw(self, rng: Generator, count: int) -> Floats:
        if self.atoms:  # SciPy's own draws are cut to whole numbers
            return rng.choice(self.atoms[0], count, p=self.atoms[1])
        drawn: Floats = self.frozen.rvs(size=count, random_state=rng)
        return drawn


Distribution: TypeAlias = NamedDistribution | SciPyDistribution


def distribution_of(source: object) -> Distribution | None:
    """None if the arm is given in some other way."""
    if hasattr(source, "rvs") or hasattr(source, "icdf"):
        if not hasattr(source, "dist"):
            hint = "Call one of those with a lower-case name, as in scipy.stats.gamma(2)."
            raise InputError("a SciPy distribution must be frozen, and have one variable", hint=hint)
        return SciPyDistribution(source)
    if not (isinstance(source, str) and ":" not in source and (call := _CALL.fullmatch(source))):
        return None
    if (family := call[1].lower()) not in _FAMILIES:
        if function_named(call[1].rpartition(".")[2]):
            return None
        hint = f"There are {', '.join(map(_signature, _FAMILIES))}. Python takes SciPy's too."
        raise InputError(f"there is no distribution {call[1]!r}", hint=hint)
    arguments = split_outside_brackets(call[2], ",")
    if any("=" in argument for argument in arguments):
        raise InputError(
            f"cannot read {source.strip()}", hint=f"Give only the values, as in {_signature(family)}."
        )
    return NamedDistribution(family, tuple(read_term(a, f"a parameter of {family}") for a in arguments))


def _signature(family: str) -> str:
    return f"{family}({', '.join(_FAMILIES[family].parameters)})"


def _rounded(value: float) -> Fraction:
    """SciPy's 0.1 + 0.2 is meant as 0.3."""
    return Fraction(f"{value:.15g}")
