"""What an operation asks of its arguments in order to have a value."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic.language.terms import Term, compare, subterms


def requirement(term: Term) -> Term | None:
    """A comparison that makes the outermost operation defined, or None if it needs none.

    It is necessary too, except for a power whose exponent is not a plain number.
    """
    args = term.args
    match term.op:
        case "div" if args[1].op != "number" or not args[1].value:
            return compare(args[1], "!=", 0)
        case "sqrt" | "log":
            return compare(args[0], ">=" if term.op == "sqrt" else ">", 0)
        case "pow" if args[1].op == "number":
            whole, positive = args[1].value.denominator == 1, args[1].value >= 0
            relation = "!=" if whole else ">=" if positive else ">"
            return None if whole and positive else compare(args[0], relation, 0)
        case "pow":
            return compare(args[0], ">", 0)
    return None


def requirements(term: Term) -> Iterator[Term]:
    """Those of every subterm with a name, innermost first: each is defined where the earlier ones hold."""
    return filter(None, (requirement(node) for node in subterms(term) if node.names))
