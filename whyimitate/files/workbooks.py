"""A sheet of an Excel or OpenDocument workbook, as tab-separated text. Formulas give their saved values."""

from __future__ import annotations

import csv
import io
from typing import TYPE_CHECKING

from symbolic.errors import InputError
from whyimitate.files.text import MAX_FILE_BYTES, FilePath

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 10 * MAX_FILE_BYTES
_ZIP_SIGNATURE, _XLS_SIGNATURE = b"PK\3\4", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))


def read_sheet(data: bytes, path: FilePath, wanted: str | None) -> tuple[str, str]:
    """The sheet's name and its text, in which line n is row n."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(_ZIP_SIGNATURE):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
        sheet = _chosen_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), path, wanted)
        last_row, last_column = sheet.end or (0, 0)
        if (last_row + 1) * (last_column + 1) > MAX_CELLS:
            raise InputError(
                f"the sheet {sheet.name} of {path} spans more than the limit of {MAX_CELLS:,} cells"
            )
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is no workbook that can be read: {error}", hint="Save it as CSV.") from None
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell_text, row) for row in rows)
    return sheet.name, text.getvalue()


def _chosen_sheet(workbook: CalamineWorkbook, path: FilePath, wanted: str | None) -> CalamineSheet:
    from python_calamine import SheetTypeEnum

    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets = [
        workbook.get_sheet_by_name(name, load_merged_cells=False)
        for name in ([wanted] if wanted in names else names)
    ]
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        raise InputError(
            f"{path} has no rows" if wanted is None else f"{path} has no rows in a sheet {wanted}"
        )
    if len(filled) > 1:
        cause = "has several sheets" if wanted is None else f"has no sheet named {wanted!r}"
        hint = f"Choose one with --sheet: {', '.join(sheet.name for sheet in filled)}."
        raise InputError(f"{path} {cause}", hint=hint)
    return filled[0]


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    shown = getattr(value, "value", value)  # an error, such as #DIV/0!, holds its text
    return " ".join(str(shown).split())
