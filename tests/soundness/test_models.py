"""What the search calls a countermodel is one, and what it rules out is not, by brute force."""

import random
import sys
from contextlib import suppress
from fractions import Fraction

from counterexamples.countermodels.search import CountermodelSearch
from symbolic.deadline import Deadline, Effort
from symbolic.kernel.rules import Hypothesis
from symbolic.kernel.sorts import Symbol
from symbolic.language.terms import subterms
from symbolic.structures.problem import ModelProblem
from symbolic.structures.setting import Setting
from symbolic.structures.sizes import rules_out
from tests.soundness.oracle import Table, Unsettled, evaluate, members, split
from tests.soundness.random_terms import EVERY_SYMBOL, random_term, random_world

SYMBOLS = {symbol: Symbol(*signature) for symbol, signature in EVERY_SYMBOL.items()}


def symbols_of(model):
    """The tables and the formulas, read as the report says that they are to be, for the oracle."""

    def value(symbol, *args):
        if symbol in model.formulas:
            head, body = model.formulas[symbol].args
            shifts = [part.args[1].value if part.args else 0 for part in head.args]
            if all(arg >= shift for arg, shift in zip(args, shifts, strict=True) if shift):
                labels = [min(part.names) for part in head.args]
                earlier = [arg - shift if shift else arg for arg, shift in zip(args, shifts, strict=True)]
                return evaluate(body, model.sizes, symbols, dict(zip(labels, earlier, strict=True)))
        table, key = (
            model.tables[symbol],
            [tuple(dict(a).values()) if isinstance(a, Table) else a for a in args],
        )
        for position, sort in enumerate(model.sorts[symbol][:-1]):
            if sort == "Nat":
                key[position] = min(key[position], max(row[position] for row in table))
        return table[tuple(key)]

    symbols = {s: lambda *args, s=s: value(s, *args) for s in (*model.tables, *model.formulas)}
    return symbols


def variable_of(model, label):
    word, sort = label.split(":")
    table, parts = model.variables[word], split(sort)
    return Table((point, table[point,]) for point in members(parts[0], model.sizes)) if parts else table[()]


def is_false(condition, sizes, symbols, values):
    with suppress(Unsettled):
        return not evaluate(condition, sizes, symbols, values)
    return None


def tally(seed, count):
    rng, found, excluded = random.Random(seed), 0, 0
    for number in range(count):
        assumed, claim = (random_term(rng, "Condition", 3, whole_logic=number % 3) for _ in range(2))
        if any(part.op == "choose" for part in subterms(claim + assumed)):
            continue  # the oracle chooses in another way
        sizes = random_world(rng)[0]
        if rules_out(ModelProblem(Setting(SYMBOLS, {}, {}, ()), claim), sizes, Deadline.after(60)):
            excluded += 1
            assert not any(is_false(claim, *random_world(rng, sizes)) for _ in range(20)), claim
        setting = Setting(SYMBOLS, {}, {}, (Hypothesis("assumed", assumed),))
        model = CountermodelSearch(setting, claim, 0).run(Effort.GLANCE, Deadline.after(60))
        if model and all(isinstance(v, Fraction) for table in model.tables.values() for v in table.values()):
            found += 1
            sizes, symbols = {"Agent": 1, "Action": 1, **model.sizes}, symbols_of(model)
            values = {label: variable_of(model, label) for label in claim.names}
            assert is_false(claim, sizes, symbols, values) is not False, claim
            others = (random_world(rng, sizes)[2] for _ in range(20))
            assert not any(is_false(assumed, sizes, symbols, other) for other in others), assumed
    return found, excluded


def test_countermodels_and_bounds():
    assert min(tally(1, 50)) >= 5


if __name__ == "__main__":
    print(tally(int(sys.argv[1]), int(sys.argv[2])))
