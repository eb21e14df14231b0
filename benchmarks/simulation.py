"""The simulator beside Mesa and hand-written loops, and the cost of fixation. Needs Mesa and Numba.

    python -m benchmarks.simulation

Rates are by CPU time. Each figure is the best of three.
"""

import random
import resource
import subprocess
import sys
import tempfile
import time
import timeit
import tracemalloc
from functools import partial

import mesa
import networkx as nx
import numba
import numpy as np

import whyimitate
from symbolic.model.population import Population, RandomSampling
from whyimitate.files.networks import read_network
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.engines import AgentEngine, CountEngine, engine_for
from whyimitate.simulator.runs import play

CHANCES = (0.6, 0.5)
ARMS = [{1: 0.6, 0: 0.4}, {1: 0.5, 0: 0.5}]
CELLS = Cells(whyimitate.Rule("proportional-imitation"), whyimitate.Bandit(ARMS))
MUTATION = 0.01
ROUNDS = 10
"""Too few for an arm to take over, after which our runs would cost nothing."""


class Imitator(mesa.Agent):
    def __init__(self, model, arm):
        super().__init__(model)
        self.arm = self.next_arm = arm
        self.payoff = 0
        self.others = []

    def play(self):
        self.arm = self.next_arm
        self.payoff = self.random.random() < CHANCES[self.arm]

    def revise(self):
        other = self
        while other is self:
            other = self.random.choice(self.others)
        if self.random.random() < other.payoff - self.payoff:
            self.next_arm = other.arm


class Imitation(mesa.Model):
    """No data collector and no space object: neighbours are plain lists."""

    def __init__(self, size, graph, seed):
        super().__init__(rng=seed)
        everyone = [Imitator(self, node % 2) for node in range(size)]
        for node, agent in enumerate(everyone):
            agent.others = [everyone[other] for other in graph[node]] if graph else everyone

    def step(self):
        self.agents.do("play")
        self.agents.do("revise")


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def mesa_rate(size, runs, graph=None):
    """Revisions a second, and the mean last share of the better arm. Building the models is not timed."""

    def attempt():
        models = [Imitation(size, graph, seed) for seed in range(runs)]
        seconds, _ = timed(lambda: [model.step() for model in models for _ in range(ROUNDS)])
        return seconds, np.mean([agent.next_arm == 0 for model in models for agent in model.agents])

    seconds, share = min(attempt() for _ in range(3))
    return size * runs * ROUNDS / seconds, share


def our_rate(kind, size, runs, graph=None):
    if graph:
        population = Population.placed([node % 2 for node in graph], 2, read_network(graph).sampling)
    else:
        population = Population((size // 2, size // 2))
    engine = kind(CELLS, population)
    attempts = [timed(lambda: play(engine, np.random.default_rng(0), ROUNDS, runs).final) for _ in range(3)]
    return size * runs * ROUNDS / min(seconds for seconds, _ in attempts), attempts[0][1][:, 0].mean() / size


def plain_loop(rounds, neighbours):
    """One long run of proportional imitation with rare mutation, as a modeller would write it."""
    size, uniform, randrange = len(neighbours), random.random, random.randrange
    state = [node % 2 for node in range(size)]
    for _ in range(rounds):
        reviser = randrange(size)
        other = random.choice(neighbours[reviser])
        gain = (uniform() < CHANCES[state[other]]) - (uniform() < CHANCES[state[reviser]])
        if uniform() < MUTATION:
            state[reviser] = randrange(2)
        elif uniform() < gain:
            state[reviser] = state[other]


@numba.njit
def numba_loop(rounds, neighbours, starts, degrees):
    """The plain loop, compiled. Each node's neighbours are a stretch of one array."""
    size = len(starts)
    state = np.arange(size) % 2
    for _ in range(rounds):
        reviser = random.randrange(size)
        other = neighbours[starts[reviser] + random.randrange(degrees[reviser])]
        gain = int(random.random() < CHANCES[state[other]]) - int(random.random() < CHANCES[state[reviser]])
        if random.random() < MUTATION:
            state[reviser] = random.randrange(2)
        elif random.random() < gain:
            state[reviser] = state[other]
    return state


def command_seconds(size, graph, rounds):
    """Of a whole `whyimitate simulate`, from starting Python to printing."""
    words = ["simulate", "proportional-imitation", "--arm=1:0.6,0:0.4", "--arm=1:0.5,0:0.5", "--runs=1"]
    words += [f"--counts={size // 2},{size // 2}", f"--mutation={MUTATION}", f"--rounds={rounds}"]
    with tempfile.TemporaryDirectory() as folder:
        if graph:
            nx.write_edgelist(graph, f"{folder}/graph.csv", delimiter=",", data=False)
            words.append(f"--graph={folder}/graph.csv")
        command = [sys.executable, "-m", "whyimitate", *words, "--schedule=one-at-a-time"]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def one_long_run(label, graph, rounds=1_000_000):
    size = len(graph) if graph else 1_000
    neighbours = [list(graph[node]) for node in graph] if graph else [range(size)] * size
    sampling = read_network(graph).sampling if graph else RandomSampling()
    population = Population.placed([node % 2 for node in range(size)], 2, sampling)
    cells = Cells(whyimitate.Rule("proportional-imitation", mutation=MUTATION), whyimitate.Bandit(ARMS))
    engine = engine_for(cells, population, together=False)
    degrees = np.array([*map(len, neighbours)])
    arrays = (
        (np.concatenate(neighbours), degrees.cumsum() - degrees) if graph else (np.arange(size), 0 * degrees)
    )
    jobs = [
        lambda: play(engine, np.random.default_rng(0), rounds, 1),
        lambda: plain_loop(rounds, neighbours),
        lambda: numba_loop(rounds, *arrays, degrees),
    ]
    ours, plain, compiled = map(min, zip(*([timed(job)[0] for job in jobs] for _ in range(3)), strict=True))
    short, long = (min(command_seconds(size, graph, n) for _ in range(3)) for n in (1_000, rounds))
    print(f"Long run, {label}: {1e6 * ours / rounds:.2f} µs a revision.")
    print(f"  A plain loop takes {plain / ours:.1f} times that, a Numba loop {compiled / ours:.2f} times.")
    print(f"  The whole command takes {long:.2f} s, and the plain loop {plain:.2f} s.")
    print(f"  Of the command's time, all but 1,000 revisions take {long - short:.2f} s.")


def peak_memory(rounds):
    tracemalloc.start()
    whyimitate.simulate("proportional-imitation", ARMS, (500, 500), mutation=0.01, rounds=rounds, runs=1000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def main():
    graph = nx.barabasi_albert_graph(10_000, 3, seed=0)
    print(f"Revisions a second, against Mesa {mesa.__version__}. The last shares should be alike.")
    print(f"{'':34}{'ours':>10}{'Mesa':>10}{'ratio':>8}   last shares")
    for label, (ours, our_share), (theirs, their_share) in [
        ("counts, N = 100", our_rate(CountEngine, 100, 20_000), mesa_rate(100, 300)),
        ("agents, N = 10,000", our_rate(AgentEngine, 10_000, 200), mesa_rate(10_000, 5)),
        (
            "agents, scale-free, N = 10,000",
            our_rate(AgentEngine, 10_000, 200, graph),
            mesa_rate(10_000, 5, graph),
        ),
    ]:
        print(f"{label:34}{ours:10.2g}{theirs:10.2g}{ours / theirs:8.0f}   {our_share:.3f} {their_share:.3f}")

    one_long_run("well mixed, N = 1,000", None)
    one_long_run("scale-free, N = 10,000", graph)

    small, large = (size / our_rate(CountEngine, size, 20_000)[0] for size in (10**3, 10**9))
    print(f"\nA round on counts at N = 10^9 costs {large / small:.2f} times one at N = 10^3.")
    peak_memory(3000)  # fills the interpreter's free lists, which are of a fixed size
    print(f"Peak memory over 3,000 rounds is {peak_memory(3000) / peak_memory(30):.2f} times that over 30.")
    for rule, values in ("proportional-imitation", {}), ("fermi", {"beta": 10}), ("y", {}):
        solve = partial(whyimitate.evaluate, rule, ARMS, (1, 199), set=values, fixation=True)
        seconds = min(timeit.repeat(solve, timer=time.process_time, number=1, repeat=3))
        print(f"Fixation at N = 200 on two Bernoulli arms, {rule}: {seconds:.2f} s.")


if __name__ == "__main__":
    main()
