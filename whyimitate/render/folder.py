"""Writing several pages into a folder, without harm to anything else in it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from symbolic.errors import InputError
from whyimitate.render.document import Document, Figure
from whyimitate.render.drawing import ImageType, image
from whyimitate.render.output import (
    PAGE_FORMATS,
    check_room,
    check_unclaimed,
    digest,
    page,
    write_whole,
    writing_to,
)

RECORD = ".whyimitate-files"
"""The files that we wrote, so that a later run may replace those and no others."""

_LINE = re.compile(r"([0-9a-f]{64})  ([^/\t]+)\t?(.*)")


class _Written(NamedTuple):
    name: str
    digest: str
    set: str
    """The name shared by the files that were written together, and are replaced together."""


def check_folder(folder: Path, format: str) -> None:
    """Refuse what cannot serve, before any work is done."""
    if format not in PAGE_FORMATS:
        raise InputError(f"format must be one of {', '.join(PAGE_FORMATS)}, not {format!r}")
    with writing_to(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"cannot write into {nearest}: it is not a folder")
        check_room(nearest)


def page_files(documents: Mapping[str, Document], format: str) -> dict[str, bytes]:
    """By their names, a page for each document's stem, and the pictures that go beside the pages."""
    files: dict[str, bytes] = {}
    for stem, document in documents.items():
        files |= _files(stem, document, format)
    return files


def write_set(folder: Path, files: Mapping[str, bytes], set_name: str) -> None:
    """Write all the files or none, and remove what is left of an earlier set of that name."""
    before = _read_record(folder / RECORD)
    stale = {folder / old.name for old in before if old.set == set_name and old.name not in files}
    new = {folder / name: content for name, content in files.items()}
    check_unclaimed(new | dict.fromkeys(stale, b""), {(old.name, old.digest) for old in before})
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
    # Old and new are both on record meanwhile, so that a run that is cut short can be repeated.
    written = {_Written(name, digest(content), set_name) for name, content in files.items()}
    write_whole({folder / RECORD: _record(before | written)} | new)
    for path in stale:
        with writing_to(path):
            path.unlink(missing_ok=True)
    others = {old for old in before if old.name not in files and old.set != set_name}
    write_whole({folder / RECORD: _record(others | written)})


def _files(stem: str, document: Document, format: str) -> dict[str, bytes]:
    images: dict[str, bytes] = {}

    def attach(figure: Figure, kind: ImageType) -> str:
        name = f"{stem}-figure-{len(images) + 1}.{kind}"
        images[name] = image(figure, kind)
        return name

    return {f"{stem}.{format}": page(document, format, attach).encode(), **images}


def _record(files: set[_Written]) -> bytes:
    return "".join(f"{file.digest}  {file.name}\t{file.set}\n" for file in sorted(files)).encode()


def _read_record(path: Path) -> set[_Written]:
    with writing_to(path):
        lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []
    entries = [entry for line in lines if (entry := _LINE.fullmatch(line))]
    if len(entries) < len(lines) or path.is_symlink():
        raise InputError(f"{path} is in the way: it is not whyimitate's record of its files")
    return {_Written(entry[2], entry[1], entry[3]) for entry in entries}
