"""Finding a model of some assumptions, which shows that what was proved from them is not empty."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from symbolic.deadline import Deadline, Effort
from symbolic.kernel.syntax import PastLimit
from symbolic.structures.description import describe
from symbolic.structures.forms import forms_to_try
from symbolic.structures.frames import Frame
from symbolic.structures.grounding import Shape
from symbolic.structures.model import Model
from symbolic.structures.problem import ModelProblem
from symbolic.structures.setting import Setting
from symbolic.structures.sizes import miscounts, rules_out, stated_numbers

MAX_MODEL_SIZE = 6
_MAX_SIZES = 64


def find_model(setting: Setting, deadline: Deadline) -> Model | None:
    """Sorts of two members or more are tried first: a sort of one makes too much true."""
    problem, deadline = ModelProblem(setting), deadline.within(Effort.THOROUGH)
    horizons = [0, 2, *(n + 1 for n in stated_numbers(problem)[-2:])] if problem.has_time else [0]
    options = list(product(forms_to_try(problem), dict.fromkeys(horizons)))
    for sizes in sizes_to_try(problem):
        if deadline.passed:
            break
        shapes = [Shape(sizes, forms, horizon) for forms, horizon in options]
        if miscounts(problem, sizes, deadline):
            continue
        if model := _model_among(problem, shapes, deadline.within(2 * Effort.MODERATE)):
            return model
    return None


def _model_among(problem: ModelProblem, shapes: list[Shape], deadline: Deadline) -> Model | None:
    """Z3 settles most shapes at a glance. The numeric search takes those that it leaves open."""
    frames = []
    for position, shape in enumerate(shapes):
        if deadline.passed or (position == 1 and rules_out(problem, shape.sizes, deadline)):
            return None
        with suppress(PastLimit, RecursionError):
            frames.append(frame := Frame(problem, shape))
            if found := frame.by_z3(deadline):
                return describe(frame, found)
    for run, frame in product(range(3), frames):
        if found := frame.by_numbers((run,), deadline):
            return describe(frame, found)
    return None


def sizes_to_try(problem: ModelProblem) -> Iterator[dict[str, int]]:
    stated = (size for number in stated_numbers(problem) for size in (number, number + 1))
    orders = list(dict.fromkeys([*range(2, MAX_MODEL_SIZE + 1), *stated]))
    count = len(problem.sorts)
    mixed = sorted(islice(product(orders[:MAX_MODEL_SIZE], repeat=count), MAX_MODEL_SIZE**4), key=sum)
    one_apart = [(2,) * k + (size,) + (2,) * (count - k - 1) for size in [*orders, 1] for k in range(count)]
    uniform = [(size,) * count for size in [*orders, 1]]
    small = one_apart[: 3 * count]
    with_ones = islice(product((2, 1), repeat=count), _MAX_SIZES)
    for sizes in dict.fromkeys([*small, *uniform[:3], *one_apart, *with_ones, *uniform, *mixed[:_MAX_SIZES]]):
        yield dict(zip(problem.sorts, sizes, strict=True))
