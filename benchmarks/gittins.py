"""Gittins indices beside markovianbandit-pkg, an LU factorisation and two plain methods, in CPU time.

    pip install -e ".[benchmark]"
    python -m benchmarks.gittins [SECTION ...]

The peer runs in a process of its own, because importing it changes NumPy's error mode. Times are on one
thread, and the best of several.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import math
import random
import subprocess
import sys
import time
from fractions import Fraction
from functools import partial

import numpy as np

DISCOUNT = 0.9
REPEATS = {10: 300, 100: 30, 1000: 3, 2000: 2, 4000: 1}
PEER_SETTINGS = (0, 2, "2n**0.1")
"""How often the peer refactorises. 1 does the same as 0, and the last is its default."""


def best_time(function, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return min(times), result


def float_arm(states):
    generator = np.random.default_rng(states)
    weights = generator.random((states, states))
    return weights / weights.sum(axis=1, keepdims=True), generator.random(states)


def serve_peer():
    """For each line `states setting`, print the peer's time and its indices."""
    from markovianbandit import rested_bandit_from_P1_R1

    def indices(arm, updates):  # it caches, so the bandit is built each time
        return rested_bandit_from_P1_R1(*arm).gittins_indices(DISCOUNT, number_of_updates=updates)

    indices(float_arm(10), 0)  # compiles
    for line in sys.stdin:
        states, setting = map(int, line.split())
        seconds, found = best_time(
            partial(indices, float_arm(states), PEER_SETTINGS[setting]), REPEATS[states]
        )
        print(seconds, *found.tolist(), flush=True)


def floats():
    from scipy.linalg import lu_factor

    from whyimitate import gittins_indices

    print("states   ours (ms)   peer (ms)   peer/ours   ours/lu_factor   largest difference")
    command = [sys.executable, __file__, "--serve-peer"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        for states, repeats in REPEATS.items():
            transitions, rewards = float_arm(states)
            ours = theirs = factorising = math.inf
            for setting in range(len(PEER_SETTINGS)):
                print(states, setting, file=peer.stdin, flush=True)
                if not (reply := peer.stdout.readline()):
                    sys.exit("markovianbandit-pkg did not run: install the benchmark extra")
                seconds, *expected = map(float, reply.split())
                theirs = min(theirs, seconds)
                seconds, result = best_time(partial(gittins_indices, transitions, rewards, DISCOUNT), repeats)
                ours = min(ours, seconds)
                factorising = min(factorising, best_time(partial(lu_factor, transitions), repeats)[0])
            print(
                f"{states:6} {ours * 1e3:11.3f} {theirs * 1e3:11.3f} {theirs / ours:11.1f} "
                f"{ours / factorising:16.2f} {abs(result.indices - expected).max():20.1e}"
            )


def fraction_elimination(transitions, rewards, discount):
    table = [
        [*(discount * p for p in row), r, Fraction(1)] for row, r in zip(transitions, rewards, strict=True)
    ]
    states, indices = list(range(len(table))), {}
    while table:
        best = max(range(len(table)), key=lambda i: table[i][-2] / table[i][-1])
        pivot = table.pop(best)
        indices[states.pop(best)] = pivot[-2] / pivot[-1]
        leaves = 1 - pivot.pop(best)
        pivot = [entry / leaves for entry in pivot]
        for row in table:
            enters = row.pop(best)
            row[:] = [a + enters * b for a, b in zip(row, pivot, strict=True)]
    return tuple(indices[state] for state in sorted(indices))


def exact():
    from whyimitate import gittins_indices

    draw = random.Random(0)
    weights = [[draw.randint(0, 9) for _ in range(60)] for _ in range(60)]
    transitions = [[Fraction(weight, sum(row)) for weight in row] for row in weights]
    arm = transitions, [Fraction(draw.randint(0, 100)) for _ in weights], Fraction(9, 10)
    assert gittins_indices(*arm).indices == fraction_elimination(*arm)
    methods = partial(gittins_indices, *arm), partial(fraction_elimination, *arm)
    in_turns = [[best_time(method)[0] for method in methods] for _ in range(15)]
    ours, plain = map(min, zip(*in_turns, strict=True))
    print(f"60 states, exact: {ours * 1e3:.0f} ms; with Fraction {plain * 1e3:.0f} ms; {plain / ours:.1f}x")


def bisection(a, b, discount, width, depth):
    low, high = a / (a + b), 1.0
    while high - low > width:
        rate = (low + high) / 2
        value = np.maximum((a + np.arange(depth + 1)) / (a + b + depth) - rate, 0) / (1 - discount)
        for pulls in reversed(range(depth)):
            means = (a + np.arange(pulls + 1)) / (a + b + pulls)
            value = np.maximum(means - rate + discount * (means * value[1:] + (1 - means) * value[:-1]), 0)
        low, high = (rate, high) if value[0] > 0 else (low, rate)
    return low, high


def table():
    from whyimitate import gittins_table

    discount, width = 0.99, 1e-5
    ours, result = best_time(partial(gittins_table, 98, discount, width=width), 3)
    sample = random.Random(0).sample(result.brackets, 20)
    # The bisection is given the shallowest depth, in steps of 50, at which it gets the sample right.
    for depth in range(50, result.depth, 50):
        seconds, found = best_time(
            lambda depth=depth: [bisection(s.wins + 1, s.losses + 1, discount, width, depth) for s in sample]
        )
        if all(low <= s.upper and s.lower <= high for s, (low, high) in zip(sample, found, strict=True)):
            break
    plain = seconds / len(sample) * len(result.brackets)
    print(
        f"a + b <= 100 at {discount}, width {width}: {ours:.2f} s; per-state bisection to depth {depth} "
        f"{plain:.0f} s (from {len(sample)} states); {plain / ours:.0f}x"
    )


if __name__ == "__main__":
    sections = {"floats": floats, "exact": exact, "table": table}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(sections))
    parser.add_argument("--serve-peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve_peer:
        serve_peer()
    else:
        for section in arguments.sections or sections:
            sections[section]()
