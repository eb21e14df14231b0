"""Parameter regions from `check`, beside quantifier elimination by Z3 (`qe2`) and cvc5 (`get-qe`).

    python -m benchmarks.families

The peers are given Theorem 1's conditions, and 5 s to eliminate x and y from them.
"""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable, Iterator

import whyimitate
from symbolic.conditions import theorem1
from symbolic.deadline import Deadline
from symbolic.errors import InternalError
from symbolic.language.smt import Encoding
from symbolic.language.terms import all_of
from whyimitate.isolation import TimedOut, run_isolated

CAP = 5
TEXTBOOK = ["a*x+b*y+c", "a*max(y-x,0)+b*max(x-y,0)+c", "threshold", "min(1,k*max(y-x,0))", "a*x+b*y+c+d*x*y"]
TEXTBOOK += ["fermi", "max(y-x,0)**p", "aspiration", "w*max(y-x,0)+(1-w)*(y>x)", "clip(a+b*(y-x),0,1)"]
PARTS = [
    "x",
    "y",
    "(1-x)",
    "(y-x)",
    "max(y-x,0)",
    "abs(y-x)",
    "x*y",
    "min(x,y)",
    "(y>x)",
    "(x<1/2)",
    "1",
    "y*y",
]
SHAPES = ["a*{0}+b*{1}+c*{2}+d*{3}", "min(a, b*{0}+c*{1})", "max(a, b*{0}+1/4)", "clip(a*{0}+b, 0, 1)"]
SHAPES += ["a*{0} if y > x+t else b*{1}", "a*max(y-x-t,0)+b*{0}", "a*{0} if x < t else b*{1}"]
SHAPES += ["a*{0}+b*{1} if y > x else c*{2}+d", "a*min(max(y-x,0),t)+b"]


def generated(count: int, rng: random.Random) -> Iterator[str]:
    families = (rng.choice(SHAPES).format(*rng.sample(PARTS, 4)) for _ in range(count))
    # With no y, a formula may be taken for a reinforcement rule.
    return (family if "y" in family else f"({family}) + 0*y" for family in families)


def question(family: str) -> tuple[str, str] | None:
    """Declarations of the parameters, and "some x and y break a condition". None if that needs exp or log."""
    rule = whyimitate.Rule(family)
    obligations = theorem1.probability_obligations(rule) + theorem1.linearity_obligations(rule, 0, 1)
    encoding = Encoding()
    inside, claims = obligations[0].domain.condition, all_of(o.claim for o in obligations)
    body = f"(and {encoding.holds(inside)} (not {encoding.holds(claims)}))"
    if not encoding.is_exact:
        return None
    for command in reversed(encoding.commands):
        if command.startswith("(define-fun"):
            _, symbol, _, _, expression = command[:-1].split(" ", 4)
            body = f"(let (({symbol} {expression})) {body})"
    symbols = encoding.constants
    declarations = "".join(f"(declare-const {symbols[key]} Real)" for key in rule.parameters)
    return declarations, f"(exists (({symbols['x']} Real) ({symbols['y']} Real)) {body})"


def by_z3(declarations: str, formula: str, _: Deadline) -> bool:
    import z3

    goal = z3.Goal()
    goal.add(z3.parse_smt2_string(f"{declarations}(assert {formula})"))
    try:
        return "exists" not in z3.Tactic("qe2")(goal).sexpr()
    except z3.Z3Exception:
        return False


def by_cvc5(declarations: str, formula: str, _: Deadline) -> bool:
    import cvc5

    parser = cvc5.InputParser(solver := cvc5.Solver(cvc5.TermManager()))
    parser.setStringInput(
        cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic NRA){declarations}(get-qe {formula})", "family"
    )
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, parser.getSymbolManager())
    return not any(word in answer for word in ("exists", "forall", "error", "witness"))


def peer(solver: str) -> Callable[[str], bool]:
    from benchmarks import families  # under the name by which a worker can import it

    def finds_region(family: str) -> bool:
        asked = question(family)
        try:
            return asked is not None and run_isolated(getattr(families, solver), *asked, seconds=CAP)
        except (TimedOut, InternalError):
            return False

    return finds_region


def main() -> None:
    methods = {
        "whyimitate": lambda family: whyimitate.check(family, timeout=2 * CAP).region is not None,
        "Z3 qe2": peer("by_z3"),
        "cvc5 get-qe": peer("by_cvc5"),
    }
    for label, families in (("textbook", TEXTBOOK), ("generated", list(generated(30, random.Random(2027))))):
        print(f"{label} families")
        for method, finds_region in methods.items():
            times = []
            for family in families:
                finds_region("k*y")  # a worker that is up and warm
                start = time.perf_counter()
                if finds_region(family) and (seconds := time.perf_counter() - start) <= CAP:
                    times.append(seconds)
            median = statistics.median(times or [0])
            print(f"  {method:12} {len(times)}/{len(families)} regions, median {median:.2f} s")


if __name__ == "__main__":
    main()
