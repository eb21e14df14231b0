"""The last claim of a file as the search for models sees it, with no attempt to prove it."""

from symbolic.deadline import Deadline
from symbolic.kernel.sorts import CONDITION
from symbolic.proofs.checker import Theories, _File
from symbolic.proofs.outcome import OpenClaim
from symbolic.proofs.reader import read_statements


def question_of(text):
    file = _File(Theories(Deadline.after(600)), None)
    file.check(read_statements(text[: text.rindex("\nclaim ")], "test"), "test")
    statement = file.scope.read(read_statements(text, "test")[-1].statement, CONDITION)
    return OpenClaim(statement, file.scope.setting(), is_defined=True)
