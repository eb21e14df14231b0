"""Gittins and Whittle indices beside markovianbandit-pkg, and the other arms beside plain methods.

    pip install -e ".[benchmark]"
    python -m benchmarks.gittins [SECTION ...]
    python -m benchmarks.gittins --default-threads floats restless

Times are the best of several, taken in turns. They are CPU times on one thread. With --default-threads they
are by the clock, as a user gets them, and need a quiet machine. The peer runs in a process of its own,
because importing it changes NumPy's error mode.
"""

import argparse
import math
import random
import subprocess
import sys
import time
from contextlib import nullcontext
from fractions import Fraction
from functools import cache, partial

import numpy as np
from scipy.linalg import lu_factor
from scipy.stats import norm

import whyimitate
from symbolic.cores import one_blas_thread

DISCOUNT = 0.9
REPEATS = {6: 300, 10: 300, 30: 100, 100: 20, 300: 3, 1000: 1, 2000: 1}
PEER_SETTINGS = (0, 2, "2n**0.1")
"""How often the peer refactorises. 1 does the same as 0, and the last is its default."""
DEFAULT_THREADS = "--default-threads" in sys.argv


def best_time(function, repeats=1):
    clock, times = time.perf_counter if DEFAULT_THREADS else time.process_time, []
    for _ in range(repeats):
        start = clock()
        result = function()
        times.append(clock() - start)
    return min(times), result


def float_table(states, seed=0):
    generator = np.random.default_rng([states, seed])
    weights = generator.random((states, states))
    return weights / weights.sum(axis=1, keepdims=True), generator.random(states)


def serve_peer():
    """For each line `kind states setting`, print the peer's time and its indices."""
    import markovianbandit

    # It caches, so the bandit is built each time.
    def rested(active, _passive, updates):
        bandit = markovianbandit.rested_bandit_from_P1_R1(*active)
        return bandit.gittins_indices(DISCOUNT, number_of_updates=updates)

    def restless(active, passive, updates):
        bandit = markovianbandit.restless_bandit_from_P0P1_R0R1(passive[0], active[0], passive[1], active[1])
        return bandit.whittle_indices(check_indexability=True, discount=DISCOUNT, number_of_updates=updates)

    methods = {"rested": rested, "restless": restless}
    for method in methods.values():
        method(float_table(10), float_table(10, 1), 0)  # compiles
    for line in sys.stdin:
        kind, states, setting = line.split()
        arm = float_table(int(states)), float_table(int(states), 1)
        job = partial(methods[kind], *arm, PEER_SETTINGS[int(setting)])
        seconds, found = best_time(job, REPEATS[int(states)])
        print(seconds, *found.tolist(), flush=True)


def race_peer(kind, our_method):
    print(f"{kind:>8}   ours (ms)   peer (ms)   peer/ours   ours/lu_factor   largest difference")
    command = [sys.executable, "-m", "benchmarks.gittins", "--serve-peer", *sys.argv[1:]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        for states, repeats in REPEATS.items():
            active, passive = float_table(states), float_table(states, 1)
            ours = theirs = factorising = math.inf
            for setting in range(len(PEER_SETTINGS)):
                print(kind, states, setting, file=peer.stdin, flush=True)
                if not (reply := peer.stdout.readline()):
                    sys.exit("markovianbandit-pkg did not run: install the benchmark extra")
                seconds, *expected = map(float, reply.split())
                theirs = min(theirs, seconds)
                seconds, result = best_time(partial(our_method, active, passive), repeats)
                ours = min(ours, seconds)
                factorising = min(factorising, best_time(partial(lu_factor, active[0]), repeats)[0])
            print(
                f"{states:8} {ours * 1e3:11.3f} {theirs * 1e3:11.3f} {theirs / ours:11.1f} "
                f"{ours / factorising:16.2f} {abs(result.indices - expected).max():20.1e}",
                flush=True,
            )


def floats():
    race_peer("rested", lambda active, _passive: whyimitate.gittins_indices(*active, DISCOUNT))


def restless():
    race_peer("restless", partial(whyimitate.gittins_restless, discount=DISCOUNT))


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
    draw = random.Random(0)
    weights = [[draw.randint(0, 9) for _ in range(60)] for _ in range(60)]
    transitions = [[Fraction(weight, sum(row)) for weight in row] for row in weights]
    arm = transitions, [Fraction(draw.randint(0, 100)) for _ in weights], Fraction(9, 10)
    assert whyimitate.gittins_indices(*arm).indices == fraction_elimination(*arm)
    methods = partial(whyimitate.gittins_indices, *arm), partial(fraction_elimination, *arm)
    in_turns = [[best_time(method)[0] for method in methods] for _ in range(15)]
    ours, plain = map(min, zip(*in_turns, strict=True))
    print(f"60 states, exact: {ours * 1e3:.0f} ms; with Fraction {plain * 1e3:.0f} ms; {plain / ours:.1f}x")


def bisection(a, b, discount, width, depth):
    low, high = a / (a + b), 1.0
    while high - low > width:
        rate = (low + high) / 2
        value = np.maximum((a + np.arange(depth + 1)) / (a + b + depth) - rate, 0)
        value *= 1 / (1 - discount) if discount < 1 else 0  # with no discount, the depth is the horizon
        for pulls in reversed(range(depth)):
            means = (a + np.arange(pulls + 1)) / (a + b + pulls)
            value = np.maximum(means - rate + discount * (means * value[1:] + (1 - means) * value[:-1]), 0)
        low, high = (rate, high) if value[0] > 0 else (low, rate)
    return low, high


def table():
    discount, width = 0.99, 1e-5
    ours, result = best_time(partial(whyimitate.gittins_table, 98, discount, width=width), 3)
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


def race(job, ours, plain_method, plain, turns=3):
    """Returns the two results, for the caller to compare."""
    timed = [(best_time(ours), best_time(plain)) for _ in range(turns)]
    (our_time, our_result), (plain_time, plain_result) = (
        min(column, key=lambda pair: pair[0]) for column in zip(*timed, strict=True)
    )
    print(
        f"{job}: {our_time:.3f} s; {plain_method} {plain_time:.3f} s; {plain_time / our_time:.1f}x",
        flush=True,
    )
    return our_result, plain_result


def normal_on_a_grid(discount, depth, points):
    """One backward pass on a fixed grid, with no bounds."""
    x = np.linspace(-3, 3, points)
    value = np.maximum(x, 0) / (1 - discount)
    for count in range(depth, 0, -1):
        step = 1 / math.sqrt(count * (count + 1)) / (x[1] - x[0])
        reach = math.ceil(6 * step)
        weights = norm.pdf(np.arange(-reach, reach + 1) / step)
        padded = np.pad(np.maximum(value, 0), reach, "reflect", reflect_type="odd")
        value = x + discount * np.convolve(padded, weights / weights.sum(), "valid")
    return -np.interp(0, value, x)


def best_search(boxes, costs):
    @cache
    def value(shut, held):
        openings = (
            sum(p * value(shut - {k}, max(held, x)) for x, p in boxes[k].items()) - costs[k] for k in shut
        )
        return max([held, *openings])

    return value(frozenset(range(len(boxes))), 0)


def root_index_by_bisection(rows, discount, width):
    """By the joint programme over the sets of arms that the first state can leave."""

    def gain(rate):
        @cache
        def playing(state, others):
            return sum(
                chance * (reward - rate + discount * value(tuple(sorted(others + born))))
                for own, reward, chance, born in rows
                if own == state
            )

        @cache
        def value(arms):
            return max([0, *(playing(s, arms[:k] + arms[k + 1 :]) for k, s in enumerate(arms))])

        return playing(0, ())

    low, high = 0.0, 100.0
    while high - low > width:
        middle = (low + high) / 2
        low, high = (middle, high) if gain(middle) > 0 else (low, middle)
    return low


def binary_tree(states):
    draw, rows = random.Random(0), []
    for state in range(states):
        reward, born = draw.randint(0, 100) * state // states, (2 * state + 1, 2 * state + 2)
        rows += [
            (state, reward, 0.75, tuple(child for child in born if child < states)),
            (state, reward, 0.25, ()),
        ]
    return rows


def arms():
    found, plain = race(
        "Normal arm at 0.99, width 1e-4",
        partial(whyimitate.gittins_normal, discount=0.99),
        "a fixed grid with no bounds",
        partial(normal_on_a_grid, 0.99, 300, 1201),
    )
    assert abs(found.lower - plain) < 2e-4
    found, (low, high) = race(
        "Bernoulli arm, 1,000 pulls left, no discount, width 1e-6",
        partial(whyimitate.gittins_bernoulli, discount=1, horizon=1000),
        "NumPy bisection",
        partial(bisection, 1, 1, 1, 1e-6, 1000),
    )
    assert low <= found.upper
    assert found.lower <= high
    draw = random.Random(0)
    boxes = [dict.fromkeys(draw.sample(range(100), 4), Fraction(1, 4)) for _ in range(1000)]
    costs = [draw.randint(1, 9) for _ in boxes]
    few = boxes[:10], costs[:10]
    found, plain = race(
        "10 boxes",
        partial(whyimitate.gittins_search, *few),
        "the joint programme",
        partial(best_search, *few),
        2,
    )
    assert found.value == plain
    found, plain = race(
        "a branching arm of 15 states",
        partial(whyimitate.gittins_branching, binary_tree(15), DISCOUNT),
        "one index by bisection on the joint programme",
        partial(root_index_by_bisection, binary_tree(15), DISCOUNT, 1e-6),
    )
    assert abs(found.indices[0] - plain) < 2e-6
    weights = [[[draw.randint(0, 9) for _ in range(60)] for _ in range(60)] for _ in range(2)]
    tables = [
        ([[Fraction(w, sum(row)) for w in row] for row in rows], draw.sample(range(100), 60))
        for rows in weights
    ]
    uniform = ["1,1", "1,1"]
    alone = {
        "Normal table of 100 pulls at 0.99": partial(whyimitate.gittins_normal, discount=0.99, pulls=100),
        "1,000 boxes": partial(whyimitate.gittins_search, boxes, costs),
        "a branching arm of 200 states": partial(whyimitate.gittins_branching, binary_tree(200), DISCOUNT),
        "a restless arm of 60 states, exact": partial(whyimitate.gittins_restless, *tables, DISCOUNT),
        "compare, horizon 60": partial(whyimitate.gittins_compare, discount=1, priors=uniform, horizon=60),
    }
    for job, method in alone.items():
        print(f"{job}: {best_time(method)[0]:.2f} s", flush=True)


def patient():
    for rounds in (100, 2000):
        job = partial(whyimitate.gittins_compare, discount=0.9999, priors=["1,1", "1,1"], rounds=rounds)
        print(
            f"compare at 0.9999, two Bernoulli arms, {rounds} rounds: {best_time(job)[0]:.1f} s", flush=True
        )
    draw = random.Random(0)
    weights = [[draw.sample(range(1, 11), 10) for _ in range(10)] for _ in range(3)]
    tables = [
        ([[Fraction(w, sum(row)) for w in row] for row in rows], draw.sample(range(100), 10))
        for rows in weights
    ]
    job = partial(whyimitate.gittins_compare, tables, 0.9999)
    print(f"compare at 0.9999, 1,000 joint states: {best_time(job)[0]:.1f} s")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (floats, restless, exact, table, arms, patient)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(sections))
    parser.add_argument("--default-threads", action="store_true")
    parser.add_argument("--serve-peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    with nullcontext() if DEFAULT_THREADS else one_blas_thread():
        if arguments.serve_peer:
            serve_peer()
        else:
            for section in arguments.sections or sections:
                sections[section]()
