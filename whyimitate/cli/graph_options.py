"""The options that describe a graph, for every command that takes one."""

from __future__ import annotations

import click

from whyimitate.cli.options import FILE, combined

graph_options = combined(
    click.option(
        "--graph", type=FILE, help="An edge list, a matrix, GraphML, GML and so on. Each samples a neighbour."
    ),
    click.option("--directed", is_flag=True, help="The graph's first column samples its second."),
    click.option("--undirected", is_flag=True, help="Every edge of the graph runs both ways."),
)
placement_option = click.option(
    "--placement", type=FILE, help="A table of node, arm: who plays what on the graph."
)
