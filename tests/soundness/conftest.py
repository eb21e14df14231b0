import pytest

from symbolic.deadline import Deadline
from symbolic.kernel.rules import Kernel
from symbolic.proofs.checker import Theories, shipped_theories
from tests.soundness.random_terms import EVERY_SYMBOL


@pytest.fixture
def kernel():
    made = Kernel(Deadline.after(3600))
    for symbol, (arguments, result) in EVERY_SYMBOL.items():
        made.declare(symbol, arguments, result)
    return made


@pytest.fixture(scope="session")
def library():
    """Every shipped theory, checked."""
    checked = Theories(Deadline.after(3600))
    for theory in shipped_theories():
        checked.check(f"use {theory}", "test")
    return checked
