"""Lemmas with no proof: how many `verify` proves or refutes, beside Z3 and cvc5 asked directly.

    python -m benchmarks.lemmas                      every set in benchmarks/lemmas/, and the shipped claims
    python -m benchmarks.lemmas true/set2 shipped    only those
    python -m benchmarks.lemmas --seconds 3 --alone  another time limit, and no peers

The lemmas are model-labelled. A shipped claim loses its own proof, and may use the claims before it.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from benchmarks.lemmas_directly import Unsupported, ask_cvc5, ask_z3, script
from symbolic.deadline import Deadline
from symbolic.proofs import source
from symbolic.proofs.assisted import AssistedProof
from symbolic.proofs.automation import EFFORT_FOR_A_CLAIM, Automation, SearchOptions
from symbolic.proofs.checker import Theories, check_text, shipped_theories
from symbolic.proofs.domains import Domains
from symbolic.proofs.imports import foundation
from symbolic.proofs.reader import read_statements
from symbolic.proofs.scope import NotProved, Scope
from whyimitate.api.proofs import check_proof
from whyimitate.isolation import TimedOut, run_isolated

LEMMAS = Path(__file__).with_name("lemmas")
_WANTED = {"true": "proved", "false": "refuted"}
_DAY = 86_400


def by_us(text: str, seconds: float) -> str:
    return check_proof(text, timeout=seconds).statements[-1].status


def directly(ask: Callable[[str, Deadline], str]) -> Callable[[str, float], str]:
    def status(text: str, seconds: float) -> str:
        report = check_text(text, "lemma", Deadline.after(seconds), search=SearchOptions(is_on=False))
        if not (question := [*report.claims.values()][-1].question):
            return "proved"  # it is plain arithmetic
        try:
            answer = run_isolated(ask, script(question), seconds=seconds)
        except (Unsupported, TimedOut):
            return "undecided"
        return {"unsat": "proved", "sat": "refuted"}.get(answer, "undecided")

    return status


def report(title: str, results: dict[str, tuple[str, float]], wanted: str) -> None:
    right = [seconds for status, seconds in results.values() if status == wanted]
    wrong = [key for key, (status, _) in results.items() if status in _WANTED.values() and status != wanted]
    median = f"median {statistics.median(seconds for _, seconds in results.values()):.2f} s"
    print(
        f"{title:28} {wanted} {len(right)} of {len(results)}, {median}, wrong: {', '.join(wrong) or 'none'}"
    )
    if 0 < len(results) - len(right) <= len(results) / 2:
        print("  missed:", ", ".join(key for key, (status, _) in results.items() if status != wanted))


def timed(method: Callable[[str, float], str], text: str, seconds: float) -> tuple[str, float]:
    start = time.perf_counter()
    return method(text, seconds), time.perf_counter() - start


def shipped_claims(names: Sequence[str]) -> Iterator[tuple[str, source.Proposition, Scope, Theories]]:
    """Each without its proof, and with the facts that come before it."""
    texts = shipped_theories()
    families: dict[str, Theories] = defaultdict(lambda: Theories(Deadline.after(_DAY)))
    for name in names:
        theories = families[foundation(name, texts)]
        whole = theories.theory(source.Word.of(name))
        statements = read_statements(texts[name], name)
        facts = [s for s in statements if isinstance(s, source.Proposition | source.Assume)]
        for position, fact in enumerate(facts):
            if isinstance(fact, source.Proposition):
                scope = whole.snapshot()
                for later in facts[position:]:
                    del (scope.claims if isinstance(later, source.Proposition) else scope.assumptions)[
                        later.name.text
                    ]
                yield name, replace(fact, citations=None, lines=()), scope, theories


def unaided(
    name: str, claim: source.Proposition, scope: Scope, theories: Theories, seconds: float
) -> tuple[str, float]:
    """By the prover alone, and by the processor's time."""
    start = time.process_time()
    options = SearchOptions(is_refuted=lambda *_: time.process_time() - start > seconds)
    automation = Automation(shipped_theories()[name], theories.library, theories.deadline, options)
    try:
        AssistedProof(scope, Domains(scope), claim, automation, EFFORT_FOR_A_CLAIM).check()
    except NotProved:
        return "undecided", time.process_time() - start
    taken = time.process_time() - start
    return "proved" if taken <= seconds else "late", taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    sets = [folder.relative_to(LEMMAS).as_posix() for folder in sorted(LEMMAS.glob("*/*"), reverse=True)]
    parser.add_argument("sets", nargs="*", default=[*sets, "shipped"])
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--theories", nargs="+", default=[*shipped_theories()], help="for the shipped claims")
    parser.add_argument("--every", type=int, default=1, help="take only one shipped claim in so many")
    parser.add_argument("--skip", type=int, default=0, help="start that sample after so many claims")
    options = parser.parse_args()
    peers = {} if options.alone else {"Z3": directly(ask_z3), "cvc5": directly(ask_cvc5)}
    by_us("claim warm_up: 0 = 0", options.seconds)
    for title in options.sets:
        if title == "shipped":
            chosen = islice(shipped_claims(options.theories), options.skip, None, options.every)
            report(
                title, {f"{c[0]}:{c[1].name.text}": unaided(*c, options.seconds) for c in chosen}, "proved"
            )
            continue
        texts = {path.stem: path.read_text("utf-8") for path in sorted((LEMMAS / title).glob("*.proof"))}
        for label, method in {"whyimitate": by_us, **peers}.items():
            results = {key: timed(method, text, options.seconds) for key, text in texts.items()}
            report(f"{title}, {label}", results, _WANTED[title.partition("/")[0]])


if __name__ == "__main__":
    main()
