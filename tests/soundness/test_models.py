"""What the search calls a countermodel is one, and what it rules out is not, by brute force."""

import random
from fractions import Fraction

from counterexamples.countermodels.search import Search
from symbolic.deadline import Deadline, Effort
from symbolic.kernel.rules import Hypothesis
from symbolic.structures.problem import Problem
from symbolic.structures.setting import Setting
from symbolic.structures.sizes import rules_out
from tests.soundness.oracle import evaluate
from tests.soundness.random_terms import random_term, random_world


def symbols_of(model):
    """The tables and the formulas that are reported, as functions for the oracle."""

    def closed(head, body):
        labels = [argument.label for argument in head.args]
        return lambda *args: evaluate(body, model.sizes, symbols, dict(zip(labels, args, strict=True)))

    symbols = {symbol: lambda *key, table=table: table[key] for symbol, table in model.tables.items()}
    symbols |= {symbol: closed(*formula.args) for symbol, formula in model.formulas.items()}
    return symbols


def test_countermodels_and_bounds(kernel):
    rng, found, excluded = random.Random(1), 0, 0
    for _ in range(70):
        assumed, claim = (random_term(rng, "Condition", 3) for _ in range(2))
        sizes = random_world(rng)[0]
        if rules_out(Problem(Setting(dict(kernel.symbols), {}, {}, ()), claim), sizes, Deadline.after(60)):
            excluded += 1
            assert all(evaluate(claim, *random_world(rng, sizes)) for _ in range(20)), claim
        setting = Setting(dict(kernel.symbols), {}, {}, (Hypothesis("assumed", assumed),))
        model = Search(setting, claim, 0).run(Effort.GLANCE, Deadline.after(60))
        if model and all(isinstance(v, Fraction) for table in model.tables.values() for v in table.values()):
            found += 1
            sizes, symbols = {"Agent": 1, "Action": 1, **model.sizes}, symbols_of(model)
            values = {label: model.variables[label.partition(":")[0]][()] for label in claim.names}
            assert not evaluate(claim, sizes, symbols, values), claim
            assert all(evaluate(assumed, sizes, symbols, random_world(rng, sizes)[2]) for _ in range(20)), (
                assumed
            )
    assert min(found, excluded) >= 5
