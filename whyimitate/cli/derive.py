from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import whyimitate
from whyimitate.cli.options import TakesFormula, idle_seed_option, rule_options, timeout_option, where_option
from whyimitate.cli.output import prints
from whyimitate.isolation import start_worker

if TYPE_CHECKING:
    from whyimitate.results.result import Result


@click.command("derive", cls=TakesFormula)
@click.argument(
    "topic", type=click.Choice(["expected-improvement", "linearity", "counterexample", "replicator"])
)
@click.argument("rule", required=False)
@rule_options
@where_option
@click.option(
    "--arm", "arms", multiple=True, metavar="ARM", help='An arm in formulas, as in "0:1-q, 1:q". Repeat it.'
)
@click.option("--counts", metavar="m,n", help="How many individuals play each arm, in formulas.")
@timeout_option
@idle_seed_option
@prints()
def command(topic: str, rule: str | None = None, **options: Any) -> Result:
    """Derive a formula from the definitions, step by step.

    \b
    expected-improvement  from (2) and (3) to (7), (17) and the rule's closed form
    linearity             condition (9); for a family, the conditions on its coefficients
    counterexample        the chances for which Section 7's bandit misleads the rule
    replicator            from (18) to (20) and (21), or to the rule's mean dynamic

    Without RULE it is the paper's derivation, with payoffs in alpha..omega.
    """
    start_worker()
    return whyimitate.derive(topic, rule, **options)
