"""The axioms and the library's lemmas are proved, and true by brute force. Damaged copies are neither."""

import random
import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from symbolic.deadline import Deadline
from symbolic.kernel.rules import Kernel
from symbolic.kernel.syntax import guarded, labels_in, sorts_in, symbols_in
from symbolic.language.terms import conjuncts
from symbolic.language.text import to_text
from symbolic.proofs.library import Library
from symbolic.proofs.scope import display
from tests.soundness.oracle import Unsettled, evaluate, members
from tests.soundness.random_terms import random_member
from tests.soundness.test_mutants import flipped

KERNEL = Kernel(Deadline.after(3600))
LIBRARY = Library(KERNEL)
WORLDS = 60
ABOUT_A_SUPREMUM = {"supremum", "least_upper_bound", "archimedes", "powers_vanish"}
ABOUT_A_SUPREMUM |= {"least_bound_at", "least_bounds", "envelope"}
ABOUT_A_CONTRACTION = {"raised_and_lowered", "fixed_point_exists"}
"""No sample of numbers can make these false."""


def random_symbol(rng, signature, sizes):
    """Often chances, a convex function or a contraction, so that a lemma's conditions can hold."""
    arguments, result = signature
    table = cache(lambda *_: random_member(rng, result, sizes))
    if result != "Real" or not arguments or rng.random() < 0.2:
        return table
    if arguments == ("Real",):
        return lambda u: abs(u - table(0)) + u * u
    if "->Real" in arguments[0]:
        shift = rng.choice([0, 1])
        return lambda v, s: shift * table(s) + max(value for _, value in v) / 2
    if arguments[-1] in sizes and rng.random() < 0.7:
        scale = rng.choice([1, 1, 1, Fraction(1, 2)])
        row = members(arguments[-1], sizes)
        return lambda *args: scale * (1 + table(*args) ** 2) / sum(1 + table(*args[:-1], m) ** 2 for m in row)
    return lambda *args: abs(table(*args))


def is_possible(condition, world):
    with suppress(Unsettled):
        return evaluate(condition, *world)
    return True


def verdicts(statement):
    """How often its conclusion was true and false, in worlds where nothing tells against its conditions."""
    rng, (guard, conclusion), counts = random.Random(1), guarded(statement), Counter()
    finite = sorted(sorts_in(statement, KERNEL.symbols) - {"Real", "Nat"})
    is_slow = any("Real" in label for label in labels_in(guard) - guard.names)
    enough = WORLDS // 10 if is_slow else WORLDS
    for _ in range(40 * WORLDS):
        sizes = {sort: rng.randint(1, 3) for sort in finite}
        symbols = {s: random_symbol(rng, KERNEL.symbols[s], sizes) for s in sorted(symbols_in(statement))}
        world = (
            sizes,
            symbols,
            {v: random_member(rng, v.split(":")[1], sizes) for v in sorted(statement.names)},
        )
        # The shortest conditions first, since they are the quickest to fail.
        if all(is_possible(part, world) for part in sorted(conjuncts(guard), key=lambda part: part.size)):
            counts[bool(is_possible(conclusion, world))] += 1
        if counts[False] or counts[True] >= enough:
            break
    return counts


@pytest.mark.parametrize("title", list(LIBRARY))
def test_each_lemma_is_proved_from_no_assumption_and_is_true(title):
    theorem = LIBRARY[title]
    assert not theorem.hypotheses
    assert theorem.statement == LIBRARY.statement(title)
    if title not in ABOUT_A_SUPREMUM | ABOUT_A_CONTRACTION:
        assert set(verdicts(theorem.statement)) == {True}


def test_brute_force_refutes_most_damaged_lemmas():
    titles = [title for title in LIBRARY if title not in ABOUT_A_SUPREMUM | ABOUT_A_CONTRACTION]
    damaged = [*filter(None, (flipped(LIBRARY.statement(title)) for title in titles))]
    assert sum(verdicts(statement)[False] for statement in damaged) > 0.9 * len(damaged) > 50


def test_the_manual_states_the_lemmas_as_they_are():
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \| `(.*)` \|$", page, re.MULTILINE)
    assert len(rows) > 50
    for title, statement in rows:
        assert (
            re.sub(r"[a-z_]+\.(?=\w)", "", to_text(display(LIBRARY.statement(title)), proof=True))
            == statement
        )
