"""What the search calls a countermodel is one, and what it rules out is not, by brute force."""

import random
from fractions import Fraction

from symbolic.deadline import Deadline
from symbolic.kernel.rules import Hypothesis
from symbolic.structures.search import ModelSpace
from symbolic.structures.setting import Setting
from tests.soundness.oracle import evaluate, random_term, random_world


def symbols_of(frame, point):
    """The frame's tables and closed forms at that point, as functions for the oracle."""
    grounding = frame.grounding

    def table(symbol):
        return lambda *members: point.get(f"{symbol}({', '.join(map(str, members))})", Fraction(0))

    def closed(parameters, body):
        return lambda *args: evaluate(
            body, grounding.sizes, symbols, dict(zip(parameters, args, strict=True))
        )

    symbols = {symbol: table(symbol) for symbol in grounding.setting.symbols}
    symbols |= {symbol: closed(*form) for symbol, form in grounding.forms.items()}
    return symbols


def test_countermodels_and_bounds(kernel):
    rng, found, excluded = random.Random(1), 0, 0
    for _ in range(70):
        assumed, claim = (random_term(rng, "Condition", 3) for _ in range(2))
        setting = Setting(dict(kernel.symbols), {}, {}, (Hypothesis("assumed", assumed),))
        space, sizes = ModelSpace(setting, claim), random_world(rng)[0]
        others = [random_world(rng, sizes) for _ in range(20)]
        if ModelSpace(Setting(dict(kernel.symbols), {}, {}, ()), claim).rules_out(sizes, Deadline.after(1)):
            excluded += 1
            assert all(evaluate(claim, *world) for world in others), claim
        frame = space.frame(sizes, rng.choice(space.forms))
        point = frame.search(Deadline.after(1))
        if point is not None and all(isinstance(value, Fraction) for value in point.values()):
            found += 1
            symbols, values = symbols_of(frame, point), {v: point[f"{v}()"] for v in claim.names}
            assert not evaluate(claim, sizes, symbols, values), claim
            assert all(evaluate(assumed, sizes, symbols, world[2]) for world in others), assumed
    assert min(found, excluded) >= 5
