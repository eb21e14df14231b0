"""What the user says about her tables: `--columns` and `--sheet`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Self

from symbolic.errors import InputError
from whyimitate.files.text import FilePath, Source, decoded, read_bytes
from whyimitate.files.workbooks import is_workbook, read_sheet

NO_COLUMN = "none"
"""As in `--columns weight=none`."""


class Layout:
    """The user's name for the column in each role, such as `arm` or `payoff`, and her sheet.

    One layout serves all the tables of a command, and each takes the part that applies to it. So that a
    misspelling cannot pass, leaving the `with` block refuses any part that no table took.
    """

    def __init__(self, columns: object = None, sheet: object = None) -> None:
        self.columns = _read_columns(columns)
        self.sheet = None if sheet is None else str(sheet)
        self.roles_found: set[str] = set()
        self._roles_wanted: dict[str, None] = {}
        self._sheet_found = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            return
        if self.sheet is not None and not self._sheet_found:
            raise InputError(f"no file here is a workbook with a sheet named {self.sheet!r}")
        for role, name in self.columns.items():
            if role not in self._roles_wanted:
                hint = f"It can name: {', '.join(self._roles_wanted)}." if self._roles_wanted else ""
                raise InputError(f"--columns names the {role}, but no table here has one", hint=hint)
            if role not in self.roles_found and name != NO_COLUMN:
                raise InputError(f"--columns says that {name!r} is the {role}, but no column has that name")

    def open(self, path: FilePath) -> Source:
        data = read_bytes(path)
        if not is_workbook(data):
            return Source(str(path), decoded(data, path))
        sheet, text = read_sheet(data, path, self.sheet)
        self._sheet_found |= sheet == self.sheet
        return Source(f"{path}[{sheet}]", text, is_sheet=True)

    def names(self, roles: Iterable[str]) -> dict[str, str]:
        """What the user calls the columns in these roles, where she has said."""
        wanted = dict.fromkeys(roles)
        self._roles_wanted |= wanted
        return {role: name for role, name in self.columns.items() if role in wanted}


def _read_columns(columns: object) -> dict[str, str]:
    """From `"arm=version,payoff=converted"` or a dictionary."""
    if columns is None:
        return {}
    if isinstance(columns, Mapping):
        pairs = [(str(role), NO_COLUMN if name is None else str(name)) for role, name in columns.items()]
    else:
        pairs = [pair.partition("=")[::2] for pair in str(columns).split(",")]
    names: dict[str, str] = {}
    for written, name in pairs:
        role = written.strip().lower()
        if not (role.isidentifier() and name.strip()):
            hint = "Write it as in --columns arm=version,payoff=converted."
            raise InputError(f"--columns needs ROLE=NAME, not {columns!r}", hint=hint)
        if role in names:
            raise InputError(f"--columns names the {role} twice")
        names[role] = " ".join(name.split())
    return names
