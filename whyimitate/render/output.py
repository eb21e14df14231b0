"""Writing a result to a file, in the format that the file's ending names."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from symbolic.errors import InputError
from whyimitate.render.result import Result

FORMATS: dict[str, Callable[[Result], str | bytes]] = {
    ".json": lambda result: result.to_json() + "\n",
    ".txt": lambda result: f"{result}\n",
}


def check_destination(path: Path) -> None:
    """Refuse a path that cannot serve, before any work is done."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"cannot tell the format of {path}", hint=f"End its name in one of {' '.join(FORMATS)}."
        )
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")


def save(result: Result, destination: str | PathLike[str]) -> None:
    path = Path(destination)
    check_destination(path)
    write_whole(path, FORMATS[path.suffix.lower()](result))


def write_whole(path: Path, content: str | bytes) -> None:
    """Write all of the content or none, so that a failure never damages a file that was there."""
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.is_file():
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
