"""A solver that is used again keeps nothing of the problem before."""

import random

import pytest
import z3

from symbolic.deadline import Deadline
from symbolic.kernel.solvers import Solvers

NONSENSE = "(declare-const a Real)(define-fun t () Bool (< a a))(assert t)"
SENSE = "(declare-const a Real)(define-fun t () Bool (< a 1.0))(assert t)"


def answer(solvers, script, effort=100_000):
    with solvers.borrowed(script) as solver:
        return solvers.ask(solver, effort, 60, Deadline.after(600))


def random_script(rng):
    """All use the same names, with other meanings."""
    lines = ["(declare-const a Real)(declare-const b Real)(declare-fun f (Real) Real)"]
    names = ["a", "b", "1.0"]
    for n in range(4):
        left, right = rng.choices(names, k=2)
        body = rng.choice([f"(+ {left} {right})", f"(- {left} {right})", f"(f {left})", f"(* a {left})"])
        lines.append(f"(define-fun t{n} () Real {body})")
        names.append(f"t{n}")
    lines += [f"(assert ({rng.choice('<=>')} {' '.join(rng.sample(names, 2))}))" for _ in range(5)]
    return "".join(lines)


def test_it_answers_as_a_new_one_does():
    rng, shared, seen = random.Random(0), Solvers(), []
    for script in (random_script(rng) for _ in range(200)):
        found = {str(answer(solvers, script)) for solvers in (shared, Solvers())} - {"unknown"}
        assert len(found) < 2, script
        seen += found
    assert min(seen.count("sat"), seen.count("unsat")) > 40


def test_an_interruption_leaves_no_assertion_behind():
    solvers = Solvers()
    with pytest.raises(KeyboardInterrupt), solvers.borrowed(NONSENSE):
        raise KeyboardInterrupt
    assert answer(solvers, SENSE) == z3.sat


def test_one_that_was_stopped_is_not_used_again():
    solvers = Solvers()
    with solvers.borrowed(SENSE) as stopped:
        assert solvers.ask(stopped, 1, 60, Deadline.after(600)) == z3.unknown
    with solvers.borrowed(NONSENSE) as first:
        assert first is not stopped
    with solvers.borrowed(SENSE) as second:
        assert (second, second.check()) == (first, z3.sat)
