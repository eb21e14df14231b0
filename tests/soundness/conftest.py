from functools import cache

import pytest

from symbolic.deadline import Deadline
from symbolic.kernel.rules import Kernel
from symbolic.proofs.checker import Theories, shipped_theories
from symbolic.proofs.imports import foundation
from tests.soundness.random_terms import EVERY_SYMBOL


@pytest.fixture
def kernel():
    made = Kernel(Deadline.after(3600))
    for symbol, (arguments, result) in EVERY_SYMBOL.items():
        made.declare(symbol, arguments, result)
    return made


@cache
def theories_built_on(base):
    """Those of the shipped theories, checked by one kernel."""
    checked, texts = Theories(Deadline.after(3600)), shipped_theories()
    for theory in texts:
        if foundation(theory, texts) == base:
            checked.check(f"use {theory}", "test")
    return checked


@pytest.fixture(scope="session")
def library():
    return theories_built_on("model")


@pytest.fixture(scope="session")
def libraries():
    """Every shipped theory, checked."""
    texts = shipped_theories()
    return [theories_built_on(base) for base in sorted({foundation(theory, texts) for theory in texts})]
