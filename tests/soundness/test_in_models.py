"""Every shipped theorem, evaluated by brute force in a concrete model of its assumptions."""

import random
from contextlib import suppress
from fractions import Fraction
from functools import cache

from symbolic.errors import Place
from symbolic.language.terms import conjuncts
from symbolic.proofs.source import Word
from tests.soundness.oracle import Table, Unsettled, evaluate, members, split
from tests.soundness.random_terms import random_member
from tests.soundness.test_mutants import flipped

POINTS = 4


class Sizes(dict):
    def __missing__(self, _):
        return 2


def as_key(value):
    return tuple(as_key(entry) for _, entry in value) if isinstance(value, Table) else value


def from_table(table, sorts, sizes):
    """A table over Nat repeats its last row, and a value that is a function takes one more argument."""
    *arguments, result = sorts
    last = [max(key[n] for key in table) if sort == "Nat" else None for n, sort in enumerate(arguments)]

    def look_up(key, sort):
        if parts := split(sort):
            return Table((m, look_up((*key, as_key(m)), parts[1])) for m in members(parts[0], sizes))
        return table[key]

    def value(*args):
        key = (as_key(arg) if end is None else min(arg, end) for arg, end in zip(args, last, strict=True))
        return look_up(tuple(key), result)

    return value


def from_equations(equations, sizes, symbols):
    """One equation, or a recursion's two."""

    @cache
    def value(*args):
        for head, body in (equation.args for equation in equations):
            pairs = list(zip(head.args, args, strict=True))
            if all(pattern.op != "number" or arg == 0 for pattern, arg in pairs):
                values = {min(p.names): arg - 1 if p.op == "add" else arg for p, arg in pairs if p.names}
                return evaluate(body, sizes, symbols, values)
        raise AssertionError(f"no equation gives the value at {args}")

    return value


def world_of(rng, definitions, model, signatures):
    """A symbol of which nothing is assumed is drawn at random."""
    sizes = Sizes(model.sizes)
    symbols = {
        symbol: cache(lambda *_, sort=result: random_member(rng, sort, sizes))
        for symbol, (_, result) in signatures.items()
    }
    symbols |= {s: from_table(table, model.sorts[s], sizes) for s, table in model.tables.items()}
    equations = model.formulas | {symbol: theorem.statement for symbol, theorem in definitions.items()}
    symbols |= {s: from_equations(conjuncts(statement), sizes, symbols) for s, statement in equations.items()}
    return sizes, symbols


def values_of(statement, rng, sizes, symbols):
    """Its truth at a few points, as far as brute force settles it."""
    for _ in range(POINTS):
        point = {label: random_member(rng, label.split(":")[1], sizes) for label in sorted(statement.names)}
        point |= {
            v: Fraction(rng.randint(0, 4), 4) for v in point if v.endswith(":Real") and rng.random() < 0.8
        }
        with suppress(Unsettled):
            yield evaluate(statement, sizes, symbols, point)


def worlds(library, rng):
    """The claims of one theory that share a model also share a world, and so the values worked out in it."""
    for theory, report in library.reports.items():
        scope, known = library.theory(Word(theory, Place(theory, 0, 0))), {}
        for title, claim in report.claims.items():
            if id(claim.model) not in known:
                known[id(claim.model)] = world_of(rng, scope.definitions, claim.model, library.kernel.symbols)
            yield title, scope.claims[title], known[id(claim.model)]


def test_every_shipped_theorem_holds_in_a_model_where_many_of_their_opposites_fail(libraries):
    """Not those on arms: brute force cannot make their choices, so test_gittins.py supplies them."""
    rng, seen, settled, opposites = random.Random(1), set(), [], []
    libraries = [library for library in libraries if "arms" not in library.reports]
    for title, theorem, world in (found for library in libraries for found in worlds(library, rng)):
        for hypothesis in sorted(theorem.hypotheses - seen, key=lambda h: h.name):
            assert hypothesis.is_definition or all(values_of(hypothesis.statement, rng, *world)), title
        seen |= theorem.hypotheses
        found = list(values_of(theorem.statement, rng, *world))
        assert all(found), title
        settled.append(bool(found))
        if opposite := flipped(theorem.statement):
            opposites.append(all(values_of(opposite, rng, *world)))
    assert sum(settled) > 0.7 * len(settled)
    assert opposites.count(False) > len(opposites) / 10
