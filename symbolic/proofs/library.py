"""The lemmas that any proof may cite, at any sorts and formulas. Each is checked when it is first wanted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from symbolic.errors import InternalError
from symbolic.kernel.rules import Kernel, Theorem
from symbolic.kernel.sorts import CONDITION, Symbol
from symbolic.language.terms import Term
from symbolic.proofs import source
from symbolic.proofs.claims import ClaimProof
from symbolic.proofs.domains import Domains
from symbolic.proofs.reader import blocks, read_statement
from symbolic.proofs.scope import Scope
from symbolic.proofs.spans import Span


@cache
def shipped(folder: str) -> Mapping[str, str]:
    """The text of each file of the `lemmas` or of the `theories`, by its name."""
    paths = sorted(files(__package__).joinpath(folder).iterdir(), key=lambda path: path.name)
    return {path.name.removesuffix(".proof"): path.read_text(encoding="utf-8") for path in paths}


@cache
def _blocks(topic: str) -> list[Span]:
    return blocks(shipped("lemmas")[topic], f"{topic}.proof")


@cache
def _claims() -> dict[str, tuple[str, Span]]:
    """By name, with its topic."""
    found = ((topic, block) for topic in shipped("lemmas") for block in _blocks(topic))
    return {b.text.split()[1].rstrip(":"): (topic, b) for topic, b in found if b.text.startswith("claim")}


@cache
def _written(title: str) -> source.Proposition:
    claim = read_statement(_claims()[title][1], iter(()))
    assert isinstance(claim, source.Proposition)
    return claim


class Library(Mapping[str, Theorem]):
    """With the kernel's axioms. A lemma's symbols carry its topic's name, so they take none from a user."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._theorems = dict(kernel.axioms)
        self._scopes: dict[str, Scope] = {}

    def __iter__(self) -> Iterator[str]:
        return iter([*self._kernel.axioms, *_claims()])

    def __len__(self) -> int:
        return len(self._kernel.axioms) + len(_claims())

    def __contains__(self, title: object) -> bool:
        return title in self._kernel.axioms or title in _claims()

    def __getitem__(self, title: str) -> Theorem:
        """`NotProved` only if the time runs out."""
        if title not in self._theorems:
            scope = self._scope(_claims()[title][0])
            theorem = ClaimProof(scope, Domains(scope), _written(title)).check()
            if theorem.hypotheses:
                raise InternalError(f"the library's lemma {title} rests on an assumption")
            self._theorems[title] = theorem
        return self._theorems[title]

    @property
    def symbols(self) -> Mapping[str, Symbol]:
        return self._kernel.symbols

    def statement(self, title: str) -> Term:
        """Without checking its proof."""
        if title in self._theorems:
            return self._theorems[title].statement
        return self._scope(_claims()[title][0]).read(_written(title).statement, CONDITION)

    def _scope(self, topic: str) -> Scope:
        if topic not in self._scopes:
            self._scopes[topic] = scope = Scope(self._kernel, library=self, prefix=f"{topic}.")
            for block in _blocks(topic):
                if block.text.startswith(("index", "variable", "symbol")):
                    declaration = read_statement(block, iter(()))
                    assert isinstance(declaration, source.Declaration)
                    scope.declare(declaration)
        return self._scopes[topic]
