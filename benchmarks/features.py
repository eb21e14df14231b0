"""Every command through both interfaces, at a usual size and at ten times it.

    python -m benchmarks.features [WORD ...]

A word keeps only the features whose name holds it. Times are CPU seconds, worker processes included.
The shell pays for starting Python and importing. The Python call follows an untimed one, so it finds its
imports and caches warm, but it starts its own worker. A question mark follows an undecided answer.
"""

import contextlib
import json
import random
import resource
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import networkx as nx

import whyimitate
from whyimitate.isolation import stop_workers
from whyimitate.teaching.lessons.syllabus import LESSONS

ARMS = ["0.3", "0:0.6, 1:0.4"]
FERMI = "1/(1 + exp(10*(x - y)))"
UNDECIDED = 3
QUADRATIC = "a*x^2 + b*x*y + c*y^2 + d*x + e*y + f"


def written(name, lines):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def rules(count):
    return written("rules.txt", (f"max(y - x, 0)^{1 + n % 3}/{1 + n}" for n in range(count)))


def graph(nodes):
    return written("graph.csv", (f"{a},{b}" for a, b in nx.barabasi_albert_graph(nodes, 3, seed=0).edges))


def observations(count):
    draw = random.Random(0).betavariate
    rows = (f"{1 + n % 2},{draw(1 + 8 * (n % 2), 2 + 15 * (n % 2)):.9f}" for n in range(count))
    return written("observations.csv", ["arm,payoff", *rows])


def chain(states, name="chain.csv"):
    draw = random.Random(name)
    rows = [["state", "reward", *range(states)]]
    for state in range(states):
        moves = draw.choices(range(states), k=10)
        rows.append([state, draw.randrange(100), *(moves.count(to) / 10 for to in range(states))])
    return written(name, (",".join(map(str, row)) for row in rows))


def pennies(side):
    return written(f"{side}.csv", [f"{side},{1 - side}", f"{1 - side},{side}"])


def claims(count):
    steps = "\n    sum(i: p(i)*pi(i))\n  <= sum(i: p(i)*omega)\n  <= omega + {0}"
    claim = "claim c{0}: sum(i: p(i)*pi(i)) <= omega + {0}" + steps
    return written("claims.proof", ["use model", *map(claim.format, range(count))])


def answers(count):
    return written("answers.json", [json.dumps({"rule": "y > x", "arms": ARMS, "counts": [1, 1]})] * count)


def lemmas(count, relation):
    """With no proofs. They are true with <=, and false with >=."""
    claim = "claim c{0}: sum(i: p(i)*pi(i))^2 {1} {0}*sum(i: p(i)*pi(i)^2)"
    return written("lemmas.proof", ["use model", *(claim.format(n + 1, relation) for n in range(count))])


def branching(states):
    draw = random.Random(0)
    rows = [
        f"s{state},{reward},1/3,{' '.join(f's{draw.randrange(states)}' for _ in range(heirs)) or 'none'}"
        for state, reward in enumerate(draw.choices(range(20), k=states))
        for heirs in range(3)
    ]
    return written("branching.csv", ["state,reward,chance,offspring", *rows])


def marking(students):
    """Each student gives the key's answers to one of five variants."""
    sheets = whyimitate.exercises("all", variants=5)
    sheets.save("key.json")
    rows = [
        f'student {student},{item["variant"]},{item["number"]},"{item["answer"]}"'
        for student, item in product(range(students), json.loads(sheets.to_json())["exercises"])
        if item["variant"] == 1 + student % 5
    ]
    return [written("marks.csv", ["student,variant,number,answer", *rows]), {"key": "key.json"}]


def powers(terms, base="y"):
    return " + ".join(f"{base}^{k + 1}/{terms}" for k in range(terms))


def normal_arms(count):
    return {"arms": [f"normal({arm}/10, 1)" for arm in range(count)], "counts": ",".join(["50"] * count)}


def halves(size):
    return f"{size // 2},{size // 2}"


# The command, what its size counts, the usual size, and from a size its arguments and options.
FEATURES = [
    ("check", "terms", 3, lambda n: [powers(n), {}]),
    ("check", "nodes", 1000, lambda n: [FERMI, {"graph": graph(n)}]),
    ("check", "terms, symmetric arms", 1, lambda n: [powers(n), {"bandits": "symmetric"}]),
    (
        "check",
        "terms, reinforcement",
        3,
        lambda n: [f"p + (1 - p)*({powers(n, 'x')})", {"reinforcement": True}],
    ),
    (
        "check",
        "nodes, degrees",
        1000,
        lambda n: ["max(y - x, 0)/max(k, m)", {"graph": graph(n), "degrees": "k,m"}],
    ),
    ("check", "top payoff, quadratic family", 1, lambda n: [QUADRATIC, {"payoffs": f"0..{n}"}]),
    ("check --from", "rules", 20, lambda n: [rules(n), {}]),
    ("counterexamples", "bandits", 10, lambda n: [FERMI, {"count": n}]),
    ("evaluate", "observations", 20, lambda n: [FERMI, {"bandit": observations(n), "counts": "5,5"}]),
    ("evaluate", "observations", 10_000, lambda n: [FERMI, {"bandit": observations(n), "counts": "5,5"}]),
    ("evaluate", "Normal arms", 2, lambda n: [FERMI, normal_arms(n)]),
    (
        "evaluate",
        "observations, free beta",
        20,
        lambda n: ["fermi", {"bandit": observations(n), "counts": "5,5"}],
    ),
    (
        "evaluate",
        "individuals, fixation",
        20,
        lambda n: [FERMI, {"arms": ARMS, "counts": halves(n), "fixation": True}],
    ),
    ("simulate", "individuals", 1000, lambda n: [FERMI, {"arms": ARMS, "counts": halves(n)}]),
    ("simulate", "nodes", 500, lambda n: [FERMI, {"arms": ARMS, "counts": halves(n), "graph": graph(n)}]),
    (
        "simulate",
        "observations",
        100_000,
        lambda n: [FERMI, {"bandit": observations(n), "counts": "500,500"}],
    ),
    ("simulate", "individuals, Normal arms", 100, lambda n: [FERMI, normal_arms(2) | {"counts": halves(n)}]),
    ("simulate", "learners", 100, lambda n: ["cross", {"arms": ARMS, "runs": n}]),
    (
        "simulate",
        "revisions, one at a time",
        100_000,
        lambda n: [
            FERMI,
            {"arms": ARMS, "counts": "5000,5000", "rounds": n, "runs": 1, "schedule": "one-at-a-time"},
        ],
    ),
    ("dynamic", "rounds", 100, lambda n: [FERMI, {"arms": ARMS, "rounds": n}]),
    (
        "game",
        "runs",
        100,
        lambda n: [
            "y",
            {
                "first": pennies(0),
                "second": pennies(1),
                "counts": "30,70",
                "second_counts": "50,50",
                "runs": n,
            },
        ],
    ),
    ("derive", "terms", 1, lambda n: ["replicator", powers(n), {}]),
    ("derive", "terms, any bandit", 1, lambda n: ["replicator", powers(n), {"any_bandit": True}]),
    ("verify", "lemmas to prove", 1, lambda n: [lemmas(n, "<="), {}]),
    ("verify", "lemmas to refute", 1, lambda n: [lemmas(n, ">="), {}]),
    ("verify", "claims", 3, lambda n: [claims(n), {}]),
    ("recheck", "results", 10, lambda n: [answers(n), {}]),
    ("gittins chain", "states", 10, lambda n: [chain(n), {"discount": "0.9"}]),
    ("gittins bernoulli", "1/(1 − discount)", 100, lambda n: [{"discount": f"{n - 1}/{n}"}]),
    ("gittins bernoulli", "pulls left", 100, lambda n: [{"discount": "1", "horizon": n}]),
    ("gittins normal", "1/(1 − discount)", 10, lambda n: [{"discount": f"{n - 1}/{n}"}]),
    (
        "gittins search",
        "boxes",
        10,
        lambda n: [{"boxes": [f"0:1/2, {k + 3}:1/2" for k in range(n)], "costs": [1] * n}],
    ),
    ("gittins branching", "states", 10, lambda n: [branching(n), {"discount": "0.9"}]),
    ("gittins restless", "states", 10, lambda n: [chain(n), chain(n, "passive.csv"), {"discount": "0.9"}]),
    ("gittins table", "pulls", 10, lambda n: [{"discount": "0.9", "pulls": n}]),
    ("gittins pandora", "prize", 1, lambda n: [{"prize": n}]),
    (
        "gittins whittle",
        "boxes",
        1,
        lambda n: [{"boxes": [f"1/{k + 2},{k + 1}" for k in range(n)], "discount": "0.9"}],
    ),
    ("gittins compare", "runs", 1000, lambda n: [{"priors": ["1,1", "1,1"], "discount": "0.9", "runs": n}]),
    ("gittins failures", "1/(1 − discount)", 2, lambda n: [{"discount": f"{n - 1}/{n}"}]),
    ("exercises", "variants", 3, lambda n: ["gittins", {"variants": n}]),
    ("mark", "students", 30, marking),
    (
        "lessons",
        "lessons",
        1,
        lambda n: [f"course{n}", {"only": ",".join(lesson.name for lesson in LESSONS[:n]), "format": "md"}],
    ),
]
FUNCTIONS = {"check --from": "check_all", "gittins chain": "gittins_indices"}
REPEATED = {"arms": "arm", "boxes": "box", "costs": "cost", "priors": "prior"}


def cpu():
    stop_workers()  # a worker's time is counted only once it has ended
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def timed(interface, command, arguments):
    start = cpu()
    status = interface(command, *arguments)
    if status not in (0, 1, UNDECIDED):
        raise SystemExit(f"{command} {arguments} gave exit status {status}")
    return f"{cpu() - start:.2f}{'?' if status == UNDECIDED else ' '}"


def in_python(command, *arguments):
    result = getattr(whyimitate, FUNCTIONS.get(command, command.replace(" ", "_")))(
        *arguments[:-1], **arguments[-1]
    )
    str(result)
    return result.exit_status


def in_a_shell(command, *arguments):
    words = [*command.split(), *arguments[:-1]]
    for key, value in arguments[-1].items():
        option = "--" + REPEATED.get(key, key).replace("_", "-")
        words += (
            [option] if value is True else [f"{option}={v}" for v in (value if key in REPEATED else [value])]
        )
    return subprocess.run([sys.executable, "-m", "whyimitate", *words], stdout=subprocess.DEVNULL).returncode


def main(words):
    print(f"{'feature':46}{'size':>8}{'shell':>8}{'× 10':>8}{'Python':>8}{'× 10':>8}")
    for command, unit, usual, arguments_for in FEATURES:
        name = f"{command}: {unit}"
        if words and not any(word in name for word in words):
            continue
        in_python(command, *arguments_for(usual))
        times = [
            timed(interface, command, arguments_for(size))
            for interface in (in_a_shell, in_python)
            for size in (usual, 10 * usual)
        ]
        print(f"{name:46}{usual:8}" + "".join(f"{time:>8}" for time in times), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main(sys.argv[1:])
