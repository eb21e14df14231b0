"""Writing a result to a file, in the format that the file's ending names."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from symbolic.errors import InputError
from whyimitate.render.document import Document, Figure

if TYPE_CHECKING:
    from whyimitate.render.drawing import Attach, ImageType

PAGE_FORMATS = ("html", "md", "tex", "ipynb")
FORMATS = ("json", "txt", *PAGE_FORMATS, "csv", "png", "svg", "lean", "smt2")


def check_destination(path: Path, coming: Path | None = None) -> None:
    """Refuse a path that cannot serve, before any work is done. That work may make a folder, `coming`."""
    if format_of(path) not in FORMATS:
        hint = f"End its name in one of .{' .'.join(FORMATS)}."
        raise InputError(f"cannot tell the format of {path}", hint=hint)
    with writing_to(path):
        if not (path.parent.is_dir() or (coming and coming.resolve().is_relative_to(path.parent.resolve()))):
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")


def save(path: Path, written_as: Callable[[str, Attach], str | bytes]) -> None:
    """Markdown and LaTeX cannot hold an image, so theirs go beside the file, named by their content."""
    check_destination(path)
    images: dict[Path, bytes] = {}

    def attach(figure: Figure, kind: ImageType) -> str:
        from whyimitate.render.drawing import image

        content = image(figure, kind)
        name = f"figure-{digest(content)[:10]}.{kind}"
        images[path.parent / name] = content
        return name

    content = written_as(format_of(path), attach)
    check_unclaimed(images)
    for beside, picture in images.items():
        write_whole(beside, picture)
    write_whole(path, content)


def page(document: Document, format: str, attach: Attach) -> str:
    """The document in one of `PAGE_FORMATS`. Each writer is imported only when it is wanted."""
    match format:
        case "html":
            from whyimitate.render.html import to_html

            return to_html(document)
        case "md":
            from whyimitate.render.markdown import to_markdown

            return to_markdown(document, attach)
        case "tex":
            from whyimitate.render.tex import to_tex

            return to_tex(document, attach)
    from whyimitate.render.notebook import to_notebook

    return to_notebook(document)


def format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def digest(content: bytes) -> str:
    import hashlib

    return hashlib.sha256(content).hexdigest()


def check_unclaimed(files: Mapping[Path, bytes], ours: Mapping[str, str] | None = None) -> None:
    """Refuse to replace a file, unless it would not change or has the digest recorded in `ours`."""
    for path, content in files.items():
        with writing_to(path):
            if not os.path.lexists(path):
                continue
            replaceable = (digest(content), (ours or {}).get(path.name))
            if path.is_symlink() or not path.is_file() or digest(path.read_bytes()) not in replaceable:
                cause = f"{path} is in the way: whyimitate did not write it, or it has been edited since"
                raise InputError(cause, hint="Nothing was written. Move it, or choose another folder.")


def write_whole(path: Path, content: str | bytes) -> None:
    """Write all of the content or none, so that a failure never damages a file that was there."""
    with writing_to(path):
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.is_file():
                shutil.copymode(target, draft)
            os.replace(draft, target)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
