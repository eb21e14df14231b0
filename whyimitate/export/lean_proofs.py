"""A certified proof as Lean tactics. The lemmas that they call are in `certificates.lean`."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping

from symbolic.certificates.piecewise import condition_of
from symbolic.certificates.products import Certificate
from symbolic.certificates.proof import Conclude, Monotone, Proof, Reciprocal, Settle, Split
from symbolic.language.terms import Term, call, compare
from whyimitate.export.lean_terms import argument, spell

_WIDTH = 100


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def tactics(proof: Proof, hypotheses: Mapping[Term, str]) -> list[str]:
    """`hypotheses` names each comparison that an enclosing split has settled."""
    match proof:
        case Split(comparison, if_true, if_false):
            label = f"h{len(hypotheses) + 1}"
            inside = {**hypotheses, comparison: label}
            branches = [line for branch in (if_true, if_false) for line in bullet(tactics(branch, inside))]
            return [f"by_cases {label} : {spell(comparison)}", *branches]
        case Settle(case, holds, rest):
            condition = condition_of(case)
            lines, label = [], hypotheses.get(condition, "known")
            if condition not in hypotheses:
                lines = [
                    f"have known : {spell(condition if holds else call('not', condition))} := by arithmetic"
                ]
            lines.append(f"repeat rewrite [{case.op}_{'pos' if holds else 'neg'} {label}]")
            return [*lines, *tactics(rest, hypotheses)]
        case Reciprocal(divisor, positive, sign, rest):
            claim = compare(0, "<", divisor) if positive else compare(divisor, "<", 0)
            law = f"have := reciprocal_{'pos' if positive else 'neg'} this"
            return [*_have(claim, sign, hypotheses), law, *tactics(rest, hypotheses)]
        case Monotone(law, [premise]):
            return [f"apply {law}", *tactics(premise, hypotheses)]
        case Monotone(law, premises):
            return [f"apply {law}", *(line for p in premises for line in bullet(tactics(p, hypotheses)))]
    return _conclusion(proof, hypotheses)


def _conclusion(proof: Conclude, hypotheses: Mapping[Term, str]) -> list[str]:
    lines = [line for claim, bound in proof.bounds for line in _have(claim, bound, hypotheses)]
    lines += [f"have := square ({spell(base)} : K)" for base in proof.squares]
    return [*lines, *(line for found in proof.certificates for line in _certificate(found)), "arithmetic"]


def _certificate(certificate: Certificate) -> list[str]:
    lines = [
        f"have := positive_product (K := K) {argument(a)} {argument(b)} (by arithmetic) (by arithmetic)"
        for a, b in certificate.positive
    ]
    if not certificate.rows:
        return lines
    rows = ", ".join(f"({weight},[{','.join(map(str, powers))}])" for weight, powers in certificate.rows)
    return [
        *lines,
        f"have := certificate (K := K) [{', '.join(map(spell, certificate.factors))}]",
        *indented(textwrap.wrap(f"[{rows}]", _WIDTH, subsequent_indent=" ", break_long_words=False)),
        "  (by simp only [AllNonneg]; arithmetic)",
        "simp only [combination, product] at this",
    ]


def _have(claim: Term, proof: Proof, hypotheses: Mapping[Term, str]) -> list[str]:
    return [f"have : {spell(claim)} := by", *indented(tactics(proof, hypotheses))]


def bullet(lines: list[str]) -> list[str]:
    return [f"· {lines[0]}", *indented(lines[1:])]
