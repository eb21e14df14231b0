"""The text of a file."""

from __future__ import annotations

import unicodedata
from os import PathLike
from typing import NamedTuple, TypeAlias

from symbolic.errors import InputError

FilePath: TypeAlias = str | PathLike[str]

MAX_FILE_BYTES = 50_000_000
MAX_LINES = 2_000_000


class Source(NamedTuple):
    """A file that has been read, once, so that it may as well be a pipe."""

    name: str
    text: str
    is_sheet: bool = False
    """Then the text is a workbook's sheet, with tabs between its cells and points in its numbers."""


def read_text(path: FilePath) -> str:
    return decoded(read_bytes(path), path)


def read_bytes(path: FilePath) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return data


def decoded(data: bytes, path: FilePath) -> str:
    """As its byte-order mark says, or as UTF-8, or as Windows-1252. Every line end becomes a newline."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise InputError(f"{path} is not a text file", hint="Save it as CSV or plain text, in UTF-8.")
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path} has more than the limit of {MAX_LINES:,} lines")
    return text.replace("\ufeff", "").removesuffix("\x1a")
