"""How many exported files Lean accepts, with which axioms, and in how many CPU seconds.

    python -m benchmarks.lean

The rules are the built-in ones and the labelled rules of the tests, if they are piecewise rational and
have no irrational witness. Each file is checked whole, as a referee would. It needs `lean` on the path.
"""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import whyimitate
from symbolic.model.catalogue import BUILT_IN

OUT_OF_SCOPE = re.compile("not piecewise rational|irrational number")


def run_lean(path: Path) -> tuple[bool, set[str], float]:
    """Whether Lean accepts the file, the axioms that it lists, and its CPU seconds."""
    before = os.times()
    done = subprocess.run(["lean", path], capture_output=True, encoding="utf-8", check=False)
    after = os.times()
    listed = " ".join(re.findall(r"depends on axioms: \[(.*?)\]", done.stdout, re.DOTALL))
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return done.returncode == 0, set(re.findall(r"[\w.]+", listed)), seconds


def sweep(label: str, rules: Iterable[str], path: Path) -> None:
    print(label)
    times, axioms, eligible = [], set(), 0
    for rule in rules:
        result = whyimitate.check(rule, timeout=120)
        try:
            result.save(path)
        except whyimitate.InputError as error:
            eligible += not OUT_OF_SCOPE.search(error.cause)
            outcome = f"refused: {error.cause.partition(': ')[2][-70:]}"
        else:
            eligible += 1
            accepted, used, seconds = run_lean(path)
            outcome = f"{'accepted' if accepted else 'REJECTED'} in {seconds:.1f} s"
            if accepted:
                times.append(seconds)
                axioms |= used
        print(f"  {rule[:50]:50} {result.verdict:13} {outcome}", flush=True)
    print(f"Lean accepts {len(times)} of {eligible}, with the axioms {', '.join(sorted(axioms))}.")
    print(f"CPU seconds a file: median {statistics.median(times):.1f}, most {max(times):.1f}.\n")


def main() -> None:
    lines = (Path(__file__).parents[1] / "tests/check/rules.jsonl").read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rule.lean")
        sweep("built-in rules", BUILT_IN, path)
        sweep("labelled rules", [json.loads(line)["formula"] for line in lines], path)


if __name__ == "__main__":
    main()
