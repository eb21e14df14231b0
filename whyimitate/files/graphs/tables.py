"""Whether a table of a graph is a matrix or a list of edges, and which of its rows and columns hold them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic.errors import InputError
from whyimitate.files.graphs.attributes import is_dictionary
from whyimitate.files.graphs.edge_lists import listed_edges
from whyimitate.files.graphs.edges import Edges, node_name
from whyimitate.files.graphs.matrices import matrix_edges
from whyimitate.files.layout import NO_COLUMN
from whyimitate.files.numerals import is_numeral
from whyimitate.files.rows import Row, heading
from whyimitate.files.table import Body, Table, is_index_heading, is_words_above_numbers

_USUAL_HEADINGS = [
    ("from", "to"),
    ("src", "dst"),
    ("fromnode", "tonode"),
    ("fromnodeid", "tonodeid"),
    ("sourceid", "targetid"),
    ("sourcenode", "targetnode"),
    ("node1", "node2"),
    ("nodea", "nodeb"),
    ("ego", "alter"),
    ("u", "v"),
    ("v1", "v2"),
]
_ENDS = {"source": {first for first, _ in _USUAL_HEADINGS}, "target": {last for _, last in _USUAL_HEADINGS}}
_OTHER_ROLES = {"weight": {"weights", "edgeweight", "w"}, "type": set[str]()}
_ADJACENCY_LIST_STAMP = re.compile(r"([#%/]+).*\n\1 GMT \w{3} \w{3} ")


def table_edges(table: Table) -> Edges:
    if _ADJACENCY_LIST_STAMP.match(table.rows.source.text):
        hint = "It does not show where names end or whether edges are directed. Use write_graphml."
        raise table.error(Row(2, ()), "NetworkX's adjacency lists are not read", hint=hint)
    if body := _under_familiar_header(table):
        return listed_edges(body)
    rows, numbered = table.untitled(), table.numbered(["source", "target", "weight"])
    if not numbered and (edges := matrix_edges(table, rows)):
        return edges
    if _starts_with_header(table, rows, numbered):
        return listed_edges(_under_own_header(table, rows, numbered))
    return listed_edges(_headerless(table, rows, numbered))


def _under_familiar_header(table: Table) -> Body | None:
    """The rows below headings that are usual for the two ends, or that the user has named."""
    body = table.under_header(_ENDS, _OTHER_ROLES)
    if body is None or any(map(is_dictionary, body.header.cells)):
        return None
    ends = [body.columns[role] for role in _ENDS]
    titles = [body.header.cell(column) for column in ends]
    nodes = {row.cell(column) for row in body.rows for column in ends}
    given = [table.layout.columns.get(role, "").casefold() for role in _ENDS]
    if any(name == title.casefold() for name, title in zip(given, titles, strict=True)):
        return body if nodes.isdisjoint(titles) else replace(body, may_repeat_header=False)
    if not _could_be_nodes(body, titles, nodes):
        return body
    is_in_words = min(map(len, titles)) > 2  # unlike u and V1, which are common names for nodes
    if is_in_words and len(body.header.cells) == 2 and body.header == table.first_row() and not any(given):
        raise _header_or_edge(table, body.header, titles)
    return None


def _could_be_nodes(body: Body, titles: Sequence[str], nodes: set[str]) -> bool:
    """Headings such as V1, V2 may as well be the nodes of an edge, or those above a matrix."""
    header, rows = body.header, body.rows
    above = {cell for row in body.table.rows.top if row.line < header.line for cell in row.cells}
    has_weight = is_numeral(header.cells[-1]) and list(map(heading, titles)) != ["source", "target"]
    is_below_edges = not all(map(is_numeral, above & nodes))
    names = above | nodes | {row.cells[0] for row in rows} | (set(header.cells) - set(titles))
    is_named_like_others = not set(map(_stem, titles)).isdisjoint(map(_stem, names))
    is_square = len(rows) == len(header.cells) and bool(body.unused())
    is_above_matrix = is_square and all(node_name(row.cell(n)) == "0" for n, row in enumerate(rows))
    return has_weight or is_below_edges or is_named_like_others or is_above_matrix


def _stem(name: str) -> str:
    return name.rstrip("0123456789")


def _starts_with_header(table: Table, rows: Sequence[Row], numbered: dict[str, int]) -> bool:
    """Whether the first row, which has no familiar names for the two ends, is a header all the same."""
    first, *others = rows
    if not others or is_dictionary(first.cells[-1]):
        return False
    weight = heading(table.layout.columns.get("weight", "weight"))
    names_weight = len(first.cells) > 2 and weight in map(heading, first.cells)
    if is_index_heading(first.cells[0]) or (names_weight and not any(map(is_numeral, first.cells))):
        return True
    ends = numbered.get("source", 0), numbered.get("target", 1)
    names = [node_name(first.cell(column)) for column in ends]
    nodes = set(map(node_name, {row.cell(column) for row in others for column in ends}))
    if not nodes.isdisjoint(names) or names[0] == names[1]:
        return False
    if all(map(is_numeral, nodes)):
        return is_words_above_numbers(first, others[:1])
    if numbered:
        return False
    raise _header_or_edge(table, first, [first.cell(column) for column in ends])


def _header_or_edge(table: Table, row: Row, names: Sequence[str]) -> InputError:
    fix = f"add --columns source={names[0]},target={names[1]}"
    if any(name.isdecimal() or "," in name for name in names):
        fix = "change it to source, target"
    hint = f"If it is a header, {fix}. If it is an edge, add --columns source=1,target=2."
    return table.error(row, "this row could be a header or an edge", hint=hint)


def _under_own_header(table: Table, rows: Sequence[Row], numbered: dict[str, int]) -> Body:
    """The ends are the two columns that are left beside an index and the weights."""
    header = rows[0]
    weighted = table.under_header({"weight": _OTHER_ROLES["weight"]})
    weight = dict(weighted.columns) if weighted and weighted.header == header else {}
    left = [
        column
        for column, cell in enumerate(header.cells[: max(len(row.cells) for row in rows[1:])])
        if not is_index_heading(cell) and column not in (weight | numbered).values()
    ]
    unplaced = [role for role in _ENDS if role not in numbered]
    if len(left) < len(unplaced):
        raise table.error(header, "an edge needs two columns of nodes")
    if unplaced and len(left) > len(unplaced):
        names = [header.cells[column] for column in left]
        hint = (
            f"Say which, as in --columns source={names[0]},target={names[1]}. "
            "An adjacency matrix has the same names above its columns as beside its rows."
        )
        raise table.error(header, "any two of these columns could be the ends of an edge", hint=hint)
    return table.below(header, dict(zip(unplaced, left, strict=False)) | weight | numbered)


def _headerless(table: Table, rows: Sequence[Row], numbered: dict[str, int]) -> Body:
    columns = {"source": 0, "target": 1} | numbered
    if not numbered and table.layout.columns.get("weight") != NO_COLUMN:
        _require_two_columns(table, rows)
    nodes = {row.cell(columns[end]) for row in rows for end in _ENDS}
    _require_whole_names(table, rows, nodes)
    _require_no_edge_above(table, rows[0], nodes)
    return table.headerless(columns, max(len(row.cells) for row in rows))


def _require_two_columns(table: Table, rows: Sequence[Row]) -> None:
    """A third could be a weight, a date, another neighbour or the rest of a name."""
    for row in rows:
        if len(row.cells) > 2 and (len(row.cells) > 3 or not is_dictionary(row.cells[2])):
            cause = f"this row has {len(row.cells)} entries, and no header says what they are"
            hint = (
                "If the third is the weight, add --columns weight=3, and to ignore it, add "
                "--columns weight=none.\nPut quotes round a name that holds the separator."
            )
            raise table.error(row, cause, hint=hint)


def _require_whole_names(table: Table, rows: Sequence[Row], nodes: set[str]) -> None:
    broken = {name for name in nodes if "{" in name or name.count("(") != name.count(")")}
    for row in rows if broken else ():
        if not broken.isdisjoint(row.cells):
            hint = "Separate the columns with commas or tabs, or add the header source, target."
            raise table.error(row, "a name here has a brace or half a bracket", hint=hint)
    if table.rows.separator != " ":
        return
    widths = {len(row.cells) - is_dictionary(row.cells[-1]): row for row in rows}
    if len(widths) > 1 and max(widths) > 2:
        hint = "Put quotes round a name that holds a space."
        raise table.error(widths[max(widths)], "this row has more entries than others", hint=hint)


def _require_no_edge_above(table: Table, first: Row, nodes: set[str]) -> None:
    """What stands above the first edge is a title, unless it could be a node, or an edge cut at spaces."""
    for title in table.rows.top[: table.rows.top.index(first)]:
        text = title.cells[-1]
        could_be_node = text in nodes or is_numeral(text) or table.rows.separator == " "
        if could_be_node or any(" " in name for name in nodes):
            hint = "Start a title with # and a space, or put the header source, target below it."
            raise table.error(title, "this row could be a title, or an edge that lacks a node", hint=hint)
