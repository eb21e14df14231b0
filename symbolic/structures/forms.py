"""What can stand for a symbol when a table will not do: a candidate, an assumed equation, or a template."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice, permutations, product

from symbolic.kernel.sorts import NAT
from symbolic.kernel.syntax import Function, symbols_in
from symbolic.language.terms import Term, subterms
from symbolic.structures.equations import equations, is_well_founded
from symbolic.structures.grounding import Form
from symbolic.structures.problem import ModelProblem
from symbolic.structures.setting import is_tabular
from symbolic.structures.templates import Templates

MAX_FORMS = 24
_MAX_PICKS = 5_000


def forms_to_try(problem: ModelProblem) -> list[dict[str, Form]]:
    """Each gives a form to all the symbols that need one. The likeliest come first."""
    options: dict[str, list[Form | None]] = {}
    slopes: dict[Form, Term] = {}
    for symbol in problem.free:
        listed: list[Form | None] = [*problem.setting.candidates.get(symbol, ())]
        if not is_tabular(problem.symbols[symbol]):
            listed += equations(problem, symbol, ["=="])
        templates = Templates(problem, symbol)
        listed += templates.forms()
        slopes |= templates.slopes
        if NAT in problem.symbols[symbol].arguments:
            listed += equations(problem, symbol, ["<=", ">="])
        if listed != [None]:
            options[symbol] = listed
    counts = [len(listed) for listed in options.values()]
    given = [len(problem.setting.candidates.get(symbol, ())) for symbol in options]
    # A candidate is likelier than a template, and templates of one kind often go together.
    costs = {
        pick: sum(k / 4 if k < most else k for k, most in zip(pick, given, strict=True))
        for pick in islice(product(*map(range, counts)), _MAX_PICKS)
    }
    for k in range(max(counts, default=0)):
        alike = tuple(min(k, count - 1) for count in counts)
        costs[alike] = min(costs.get(alike, 2 * k), 1.25 * k + 0.5)
    picks = sorted(costs, key=costs.__getitem__)
    chosen = (
        {symbol: form for symbol, k in zip(options, pick, strict=True) if (form := options[symbol][k])}
        for pick in picks
    )
    distinct: list[dict[str, Form]] = []
    for forms in islice(chosen, 8 * MAX_FORMS):
        forms = _with_slopes(problem, forms, slopes)
        if forms not in distinct and is_well_founded(problem.setting, forms):
            distinct.append(forms)
        if len(distinct) == MAX_FORMS:
            break
    return distinct


def _with_slopes(
    problem: ModelProblem, forms: dict[str, Form], slopes: Mapping[Form, Term]
) -> dict[str, Form]:
    """A factor in an assumption about a function of its own signature is likely its derivative."""
    for clause in problem.assumed if slopes else ():
        factors = {arg.label for part in subterms(clause) if part.op == "mul" for arg in part.args}
        for first, second in permutations([symbol for symbol in forms if symbol in symbols_in(clause)], 2):
            form, is_alike = forms[first], problem.symbols[first] == problem.symbols[second]
            is_pair = is_alike and second in factors and first not in factors
            if is_pair and isinstance(form, Function) and form in slopes:
                forms = {**forms, second: Function(form.parameters, slopes[form])}
    return forms
