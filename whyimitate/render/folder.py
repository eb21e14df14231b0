"""Writing several pages into a folder, without harm to anything else in it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from symbolic.errors import InputError
from whyimitate.render.document import Document, Figure
from whyimitate.render.drawing import ImageType, image
from whyimitate.render.output import PAGE_FORMATS, check_unclaimed, digest, page, write_whole, writing_to

RECORD = ".whyimitate-files"
"""The digest and name of each file that we wrote, so that a later run may replace those and no others."""

_ENTRY = re.compile(r"([0-9a-f]{64})  (.+)")


def check_folder(folder: Path, format: str) -> None:
    """Refuse what cannot serve, before any work is done."""
    if format not in PAGE_FORMATS:
        raise InputError(f"format must be one of {', '.join(PAGE_FORMATS)}, not {format!r}")
    with writing_to(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"cannot write into {folder}: it is not a folder")


def write_pages(folder: Path, documents: Mapping[str, Document], format: str) -> list[str]:
    """Each document goes to its stem. If any file is in the way, none is written. Returns the names."""
    check_folder(folder, format)
    files: dict[Path, bytes] = {}
    for stem, document in documents.items():
        files |= {folder / name: content for name, content in _files(stem, document, format).items()}
    ours = _read_record(folder / RECORD)
    check_unclaimed(files, ours)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        for path, content in files.items():
            write_whole(path, content)
            ours[path.name] = digest(content)
    finally:
        write_whole(folder / RECORD, "".join(f"{ours[name]}  {name}\n" for name in sorted(ours)))
    return [path.name for path in files]


def _files(stem: str, document: Document, format: str) -> dict[str, bytes]:
    images: dict[str, bytes] = {}

    def attach(figure: Figure, kind: ImageType) -> str:
        name = f"{stem}-figure-{len(images) + 1}.{kind}"
        images[name] = image(figure, kind)
        return name

    return {f"{stem}.{format}": page(document, format, attach).encode(), **images}


def _read_record(path: Path) -> dict[str, str]:
    with writing_to(path):
        lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []
    entries = [entry for line in lines if (entry := _ENTRY.fullmatch(line))]
    if len(entries) < len(lines) or path.is_symlink():
        raise InputError(f"{path} is in the way: it is not whyimitate's record of its files")
    return {entry[2]: entry[1] for entry in entries}
