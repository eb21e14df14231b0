"""Confirming a countermodel that was saved, without any search."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from counterexamples.countermodels.generality import AtAllSizes
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.kernel.rules import Kernel
from symbolic.kernel.sorts import NAT, Symbol, split_sort, variable_sort
from symbolic.kernel.syntax import PastLimit, Rejected
from symbolic.language.exact import Point
from symbolic.language.parser import parse
from symbolic.language.terms import BINDERS, subterms
from symbolic.proofs.outcome import OpenClaim
from symbolic.proofs.scope import Scope
from symbolic.structures.confirmation import Confirmation
from symbolic.structures.equations import form_of, is_well_founded
from symbolic.structures.grounding import Form, Shape
from symbolic.structures.problem import ModelProblem


def is_countermodel(
    question: OpenClaim, sizes: Mapping[str, int], point: Point, formulas: Sequence[str], deadline: Deadline
) -> bool:
    """`formulas` are equations as they are printed. `point` has a value for each entry, by its label."""
    problem = ModelProblem(question.setting, question.statement)
    try:
        forms = dict(_form(problem, text, question.variables, deadline) for text in formulas)
        if any(sizes.get(sort, 0) < 1 for sort in problem.sorts) or not is_well_founded(
            problem.setting, forms
        ):
            return False
        shape = Shape(sizes, forms, _horizon(problem, forms, point))
        model, in_general = Confirmation(problem, shape, point, deadline), AtAllSizes()
        return not (model.objection() or any(in_general(model, h, deadline) for h in problem.general))
    except (InputError, PastLimit, Rejected, RecursionError):
        return False


def _form(
    problem: ModelProblem, text: str, variables: Mapping[str, str], deadline: Deadline
) -> tuple[str, Form]:
    """The tables of its coefficients join the problem's symbols."""
    equation = parse(text, "proof")
    if equation.op != "==" or (symbol := str(equation.args[0].label)) not in problem.free:
        raise InputError("this is no equation for a symbol")
    arguments, result = problem.symbols[symbol]
    labels = dict(variables)
    for argument, sort in zip(equation.args[0].args, arguments, strict=False):
        labels |= {word: f"{word}:{sort}" for word in argument.names}
    for part in subterms(equation):  # a template's own index runs over the domain of an argument
        if part.op == "apply" and (parts := split_sort(variable_sort(labels.get(str(part.label))))):
            labels |= {word: f"{word}:{parts[0]}" for word in part.args[0].names if part.args[0].op == "name"}
    for part in subterms(equation):
        if part.op in ("apply", "name") and part.label not in (*problem.symbols, *labels):
            sorts = tuple(variable_sort(labels.get(str(argument.label))) for argument in part.args)
            problem.symbols[str(part.label)] = Symbol(sorts, result)
    kernel, bound = Kernel(deadline), {p.label for p in subterms(equation) if p.op in BINDERS}
    for word in sorted(problem.symbols.keys() - kernel.symbols.keys()):
        kernel.declare(word, *problem.symbols[word])
    symbols = problem.symbols.keys() - equation.args[0].names - bound | {symbol}
    head, value = Scope(kernel, variables=labels, symbols=symbols).read(equation).args
    if (form := form_of(problem, head, value)) is None:
        raise InputError("this equation does not give the symbol")
    return symbol, form


def _horizon(problem: ModelProblem, forms: Mapping[str, Form], point: Point) -> int:
    """The last row of the tables over Nat."""
    times = [0]
    for label in point:
        symbol, _, rest = label.partition("(")
        if symbol in problem.symbols and symbol not in forms:
            arguments = re.findall(r"\(.*?\)|\d+", rest)
            pairs = zip(arguments, problem.symbols[symbol].arguments, strict=False)
            times += [int(argument) for argument, sort in pairs if sort == NAT and argument.isdigit()]
    return max(times)
