"""Damaged proof files give a report or a located message, and nothing that they prove has a countermodel.

Run this file as a script, with a seed and a number of files, for a longer search.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.kernel.sorts import CONDITION
from symbolic.language.parser import parse
from symbolic.language.text import to_text
from symbolic.proofs import reader
from symbolic.proofs.checker import Theories, _File
from symbolic.structures.forms import forms_to_try
from symbolic.structures.frames import Frame
from symbolic.structures.grounding import Shape
from symbolic.structures.problem import ModelProblem
from whyimitate.render.proofs import report_blocks

TEXT = (Path(__file__).parent / "saved" / "standalone.proof").read_text("utf-8")
TOKEN = re.compile(r"\w+|\s+|:=|->|[<>!]=|.")
KINDS = [
    ["a", "b", "best"],
    ["t", "n", "top", "mean", "0", "1", "2", "(1/2)", "(1/t)", "(-1)", "1e999"],
    ["weight", "worth", "spread"],
    ["+", "-", "*", "/", "^"],
    ["=", "<=", "<", ">=", ">", "!=", "≤"],
    ["and", "or", "->"],
    ["Real", "Nat", "Item", "Condition"],
    ["positive", "total", "capped", "start", "growth", "squares", "searched", "arithmetic", "induction"],
]
ODD = [
    *'()[],:#\t\n\\"é²∑\0\x0c',
    "\n  ",
    ":=",
    "use model\n",
    " by ",
    " hence ",
    " have ",
    "sum(",
    " for every ",
]


def damaged(rng):
    """Mostly one word for another of its kind, which keeps the file well formed and changes what is true."""
    tokens = TOKEN.findall(re.sub(r"#.*", "", TEXT))
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(tokens))
        if rng.random() < 0.7:
            kind = rng.choice(KINDS)
            at = rng.choice([n for n, token in enumerate(tokens) if token in kind] or [at])
            tokens[at] = rng.choice(kind)
        else:
            tokens[at : at + rng.choice([0, 1, 1, 8, 200])] = rng.choice(
                [[], [rng.choice(ODD)], [rng.choice(tokens)]]
            )
    return "".join(tokens)


def soup(rng):
    words = [*TOKEN.findall(TEXT), *ODD]
    lines = (
        rng.choice(reader._KEYWORDS) + " " + "".join(rng.choices(words, k=rng.randint(0, 12))) for _ in "ab"
    )
    return "\n".join(lines)


def statuses(text):
    """Each proved statement is read back from its printed form, and handed to the search for models."""
    file = _File(Theories(Deadline.after(600)), None)
    try:
        report = file.check(reader.read_statements(text, "fuzz"), "fuzz")
    except InputError as error:
        if not re.match(r"fuzz:\d+:\d+: ", str(error)):
            raise
        return ["malformed"]
    report_blocks(report)
    for claim in report.claims.values():
        if claim.status == "proved":
            theorem = file.scope.claims[claim.name]
            assert (
                file.scope.read(parse(to_text(claim.statement, proof=True), "proof"), CONDITION)
                == theorem.statement
            )
            problem = ModelProblem(file.scope.setting(theorem.hypotheses), theorem.statement)
            frame = Frame(problem, Shape(dict.fromkeys(problem.sorts, 2), forms_to_try(problem)[0], 2))
            assert frame.by_z3(Deadline.after(5)) is None, f"{claim.name} is false in\n{text}"
    return [claim.status for claim in report.claims.values()]


def tally(seed, files):
    rng = random.Random(seed)
    return Counter(status for _ in range(files) for make in (damaged, soup) for status in statuses(make(rng)))


def test_damaged_files():
    seen = tally(0, 30)
    assert min(seen["malformed"], seen["proved"], seen["undecided"]) >= 5


if __name__ == "__main__":
    print(tally(int(sys.argv[1]), int(sys.argv[2])))
