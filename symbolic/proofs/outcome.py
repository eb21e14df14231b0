"""What became of a proof file: plain data, with formulas as they would be typed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from symbolic.errors import Place
from symbolic.language.terms import Term
from symbolic.proofs.source import Prose, Symbols, Variables
from symbolic.structures.model import Model
from symbolic.structures.setting import Setting

AdditionKind: TypeAlias = Literal["proof", "step", "ending", "cited ending", "claim"]
Status: TypeAlias = Literal["proved", "refuted", "bounded", "tested", "undecided"]


@dataclass(frozen=True)
class CheckedStep:
    relation: str
    """One of ==, <=, <, >=, >."""
    term: Term
    citations: tuple[str, ...]
    proof: tuple[ProofPart, ...] = ()
    """If the prover had to take it in smaller steps."""
    remark: str = ""


@dataclass(frozen=True)
class CheckedCalculation:
    first: Term
    steps: tuple[CheckedStep, ...]


@dataclass(frozen=True)
class SideFact:
    statement: Term
    citations: tuple[str, ...]
    proof: tuple[ProofPart, ...] = ()
    """If it has lines of its own."""
    remark: str = ""


@dataclass(frozen=True)
class CheckedMove:
    """A line that begins with fix, suppose, obtain, take or induct."""

    kind: str
    """That word, or "induct on a set" for the induction that has no base."""
    variables: tuple[str, ...]
    term: Term
    citations: tuple[str, ...]


ProofPart: TypeAlias = CheckedCalculation | SideFact | CheckedMove


@dataclass(frozen=True)
class Addition:
    """Lines that the prover found, as they would be typed."""

    kind: AdditionKind
    """They prove a whole claim, a step, the last step of a proof, or a new claim about a domain."""
    place: Place
    lines: tuple[str, ...]
    variables: Mapping[str, str] = field(default_factory=dict)
    """The sorts of those that the file has yet to declare."""
    statement: str = ""


@dataclass(frozen=True)
class FoundProof:
    """What is saved of an `Addition`, so that a later check need not search for it again."""

    lines: tuple[str, ...]
    variables: Mapping[str, str]


@dataclass(frozen=True)
class Assumption:
    name: str
    statement: Term
    general: tuple[str, ...] = ()
    """It holds for every choice of these symbols that meets the assumptions named in `premises`."""
    premises: tuple[str, ...] = ()


@dataclass(frozen=True)
class Definition:
    name: str
    statement: Term


@dataclass(frozen=True)
class OpenClaim:
    """A claim that is not proved, with every assumption in its scope."""

    statement: Term
    setting: Setting
    is_defined: bool
    """Whether its denominators are known not to be 0."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """The label of each declared variable."""


@dataclass(frozen=True)
class RejectedStep:
    question: OpenClaim
    is_cited: bool
    from_cited: OpenClaim | None = None
    """The same step, with only the facts that it cites."""
    unused: tuple[str, ...] = ()
    """A sentence on each cited fact that could not be used."""
    verdict: Literal["false", "lacks a fact", "too large"] | None = None
    model: Model | None = None
    """If it is false, a countermodel."""


@dataclass(frozen=True)
class Failure:
    reason: str
    place: Place
    leftover: Term | None = None
    """The left side less the right, in normal form."""
    step: RejectedStep | None = None
    """If the user wrote the step."""
    explain: Callable[[], RejectedStep] | None = None
    """Gives `step`. Most failures are only attempts on the way, so that is put off."""


@dataclass(frozen=True)
class Claim:
    name: str
    status: Status
    statement: Term
    """When proved, read off the theorem itself."""
    place: Place
    assumptions: tuple[Assumption, ...] = ()
    citations: tuple[str, ...] = ()
    proof: tuple[ProofPart, ...] = ()
    """As far as the kernel accepted it."""
    model: Model | None = None
    """When proved or bounded, a model of the assumptions. When refuted, the countermodel.
    When undecided, one that a "for every" assumption keeps from counting."""
    failure: Failure | None = None
    question: OpenClaim | None = None
    size: int | None = None
    """When bounded: no countermodel has sorts of this size or less."""
    samples: int | None = None
    is_vacuous: bool = False
    """When proved: its own condition was seen never to hold."""
    additions: tuple[Addition, ...] = ()
    is_written: bool = False
    """When not proved: whether the user wrote a proof."""

    @property
    def is_found(self) -> bool:
        """Whether the whole proof is the prover's."""
        return any(addition.kind == "proof" for addition in self.additions)

    @property
    def calculations(self) -> tuple[CheckedCalculation, ...]:
        return tuple(part for part in self.proof if isinstance(part, CheckedCalculation))


Item: TypeAlias = Prose | Variables | Symbols | Definition | Assumption | Claim


@dataclass(frozen=True)
class Report:
    file: str
    contents: tuple[Item, ...]
    solver_steps: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    """For each proved claim, the problems that Z3 settled under it and under no earlier one."""

    @property
    def claims(self) -> dict[str, Claim]:
        return {item.name: item for item in self.contents if isinstance(item, Claim)}
