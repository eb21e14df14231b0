"""Options that several commands share. Each has the name of the keyword argument that it feeds."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeAlias

import click

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(dir_okay=False, path_type=Path)
_LONG_OPTION = re.compile(r"--[a-z][a-z-]+(?==|$)")


class TakesFormula(click.Command):
    """A command whose formula may start with a minus sign. A mistyped option is still named as one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = [name for parameter in self.get_params(ctx) for name in parameter.opts]
        for word in takewhile("--".__ne__, args):
            if (option := _LONG_OPTION.match(word)) and option[0] not in known:
                if option[0] == "--arm" and ctx.command.name == "check":
                    raise click.UsageError(
                        "check is about every bandit. For arms of your own, use evaluate.", ctx
                    )
                nearest = get_close_matches(option[0], known, n=1)
                raise click.NoSuchOption(option[0], possibilities=nearest, ctx=ctx)
        ctx.ignore_unknown_options = True
        return super().parse_args(ctx, args)


def combined(*decorators: Decorator) -> Decorator:
    return lambda function: functools.reduce(lambda f, decorate: decorate(f), reversed(decorators), function)


def _assignments(
    _context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str] | None:
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise click.BadParameter(f"expected NAME=VALUE, not {pair!r}")
        if values.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is given two values")
    return values or None


def _all_of(_context: click.Context, _option: click.Parameter, conditions: tuple[str, ...]) -> str | None:
    if len(conditions) > 1:
        return " and ".join(f"({condition})" for condition in conditions)
    return conditions[0] if conditions else None


rule_options = combined(
    click.option(
        "--payoffs", metavar="LO..HI", help="The payoff interval; its ends may be names. [default: 0..1]"
    ),
    click.option("--own", metavar="NAME", help="Your name for the own payoff, x."),
    click.option("--other", metavar="NAME", help="Your name for the sampled payoff, y."),
    click.option(
        "--set", metavar="NAME=VALUE", multiple=True, callback=_assignments, help="Fix a parameter."
    ),
    click.option("--clip", is_flag=True, help="Clip the formula to [0, 1], as random() < p does."),
    click.option("--actions", type=int, metavar="N", help="The number of actions. [default: any]"),
    click.option("--mutation", metavar="P", help="With chance P, pick a uniformly random action instead."),
    click.option("--samples", type=int, metavar="N", help="How many others the rule observes. [default: 1]"),
    click.option("--general", is_flag=True, help="The formula is the chance of choosing action k."),
)
reinforcement_options = combined(
    click.option(
        "--reinforcement", is_flag=True, help="The formula is one learner's new chance of the action played."
    ),
    click.option("--chance", metavar="NAME", help="Your name for that action's old chance, p."),
)
bandit_options = combined(
    click.option(
        "--arm",
        "arms",
        multiple=True,
        metavar="ARM",
        help='0.3 (sure), "0:3/5, 1:2/5" or "normal(0.5, 0.1)". Repeat it.',
    ),
    click.option("--bandit", type=FILE, help="A table of arm, payoff, probability, or of observations."),
)
population_options = combined(
    click.option("--counts", metavar="3,7", help="How many individuals play each arm."),
    click.option("--sampling", type=click.Choice(["random", "circle", "pairs"]), help="[default: random]"),
)
where_option = click.option(
    "--where", metavar="CONDITION", multiple=True, callback=_all_of, help="Restrict the free parameters."
)
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), metavar="N", help="Seed for random draws. [default: 0]"
)
idle_seed_option = click.option(
    "--seed", type=click.IntRange(min=0), metavar="N", expose_value=False, help="Nothing here is random."
)
timeout_option = click.option(
    "--timeout", type=float, metavar="SECONDS", help="Give up on an item after this long."
)


graph_options = combined(
    click.option(
        "--graph", type=FILE, help="An edge list, a matrix, GraphML, GML and so on. Each samples a neighbour."
    ),
    click.option("--directed", is_flag=True, help="The graph's first column samples its second."),
    click.option("--undirected", is_flag=True, help="Every edge of the graph runs both ways."),
    click.option("--degrees", metavar="OWN,OTHER", help="Your names for the two degrees on the graph."),
)
placement_option = click.option(
    "--placement", type=FILE, help="A table of node, arm: who plays what on the graph."
)


table_options = combined(
    click.option(
        "--columns",
        metavar="ROLE=NAME,...",
        help="Your tables' own columns, as in arm=version,payoff=converted.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet to read, in a workbook that has several."),
)
