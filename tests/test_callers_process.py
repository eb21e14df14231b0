"""The library works from a thread of a script with no `__main__` guard and no fork, and changes nothing."""

import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import decimal, gc, os, random, signal, sys
from concurrent.futures import ThreadPoolExecutor
import flint, matplotlib, numpy
import whyimitate as w

vars(os).pop("fork", None)
matplotlib.use("pdf")
matplotlib.rcParams.update({"text.usetex": True, "text.latex.preamble": "}"})
numpy.seterr(all="raise")


def state():
    return {
        "random": (random.getstate(), numpy.random.get_state()[1].tolist()),
        "numbers": (numpy.geterr(), decimal.getcontext().prec, flint.ctx.prec, sys.get_int_max_str_digits()),
        "plots": (matplotlib.get_backend(), dict(matplotlib.rcParams), "matplotlib.pyplot" in sys.modules),
        "signals": [signal.getsignal(number) for number in sorted(signal.valid_signals())],
        "python": (sys.getrecursionlimit(), gc.isenabled(), os.getcwd(), dict(os.environ), list(sys.path)),
    }


def everything():
    numpy.seterr(all="raise")
    arms, pennies = [0.3, {0: 0.6, 1: 0.4}], ([[1, 0], [0, 1]], [[0, 1], [1, 0]])
    return [
        w.check("fermi", set={"beta": 2000}, timeout=120),
        w.check_all(["y"], timeout=120),
        w.counterexamples("y*y", engine="hypothesis", timeout=120),
        w.falsify(lambda x, y: y * y, timeout=120),
        w.evaluate("fermi", arms, counts=[59, 1], set={"beta": 50}, fixation=True),
        w.simulate("fermi", arms, counts=[5, 5], set={"beta": 2000}),
        w.dynamic("y", arms, rounds=3000),
        w.game("y", *pennies, counts=[3, 7], second_counts=[5, 5]),
        w.derive("replicator", "y"),
        w.verify("schlag.eq5", "schlag.section3.circle", timeout=120),
        w.recheck({"rule": "y*y", "arms": [[["3/5", "1"]], [["0", "1/2"], ["1", "1/2"]]]}),
        w.gittins_indices(numpy.eye(3), numpy.array([1e-300, 2.0, 3.0]), 0.9),
        w.gittins_bernoulli(1, 2, 0.9),
        w.gittins_pandora(),
        w.exercises("imitation", count=1),
    ]


before = state()
for number, result in enumerate([*everything(), *ThreadPoolExecutor().submit(everything).result()]):
    assert str(result)
    if number in (0, 5):
        result.save(f"{number}.html")
print([key for key, value in state().items() if value != before[key]])
"""


def test_the_callers_process_is_left_alone(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])}
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (run.stderr, run.stdout.strip()) == ("", "[]")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0.html", "5.html", "script.py"]
