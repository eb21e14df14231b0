"""A table as CSV in which no cell can act as a spreadsheet's formula."""

from __future__ import annotations

import csv
import io
import re

from whyimitate.render.document import Table, Text
from whyimitate.render.text import plain

_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+|/[0-9]+)?")


def to_csv(table: Table) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_cell, row) for row in (table.header, *table.rows))
    return file.getvalue()


def _cell(text: Text) -> str:
    words = plain(text)
    return f"'{words}" if words.lstrip().startswith(tuple("=+-@")) and not _NUMBER.fullmatch(words) else words
