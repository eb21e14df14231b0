"""What the symbols of a kernel entry mean, and the assumptions that its theorems rest on."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from symbolic.language.terms import Term, subterms
from symbolic.proofs.outcome import Claim, Definition, Report
from symbolic.proofs.source import Symbols
from whyimitate.render.document import Block, Code, Items, Para, Text
from whyimitate.render.notation import PAPER, in_print
from whyimitate.render.proofs import assumption_text


def glossary(claims: Sequence[Claim], reports: Mapping[str, Report]) -> list[Block]:
    """The reports are of theories with one foundation, so no two give a name different meanings."""
    assumptions = {assumption.name: assumption for claim in claims for assumption in claim.assumptions}
    items = [*_meanings([claim.statement for claim in claims], reports)]
    items += [[Code(title), ": ", *assumption_text(assumed, PAPER)] for title, assumed in assumptions.items()]
    return [Para("The definitions and assumptions:"), Items(items)]


def _meanings(statements: Sequence[Term], reports: Mapping[str, Report]) -> Iterator[Text]:
    contents = [item for report in reports.values() for item in report.contents]
    defined = {item.name: item.statement for item in contents if isinstance(item, Definition)}
    declared = [word.text for item in contents if isinstance(item, Symbols) for word, _ in item.heads]
    symbols = [label for statement in statements for label in _labels(statement)]
    seen = set(declared)
    for symbol in symbols:  # which grows by what each meaning mentions
        if symbol in seen:
            continue
        seen.add(symbol)
        if symbol in defined:
            yield in_print(defined[symbol])
            symbols += _labels(defined[symbol])
        elif replaced := _replacements(symbol, declared, defined):
            original = symbol.rpartition("_")[0]
            swaps = ", ".join(f"{new} for {old}" for old, new in replaced.items())
            yield [Code(symbol), " is ", Code(original), f", with {swaps}"]
            symbols += [original, *replaced.values()]


def _labels(term: Term) -> list[str]:
    return [str(part.label) for part in subterms(term)]


def _replacements(copy: str, declared: Sequence[str], defined: Collection[str]) -> dict[str, str]:
    """For a copy NAME_INSTANCE of a definition: the symbols that the instance replaces, and by what."""
    original, _, instance = copy.rpartition("_")
    return {old: new for old in declared if original and (new := f"{old}_{instance}") in defined}
