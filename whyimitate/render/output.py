"""Writing a result to a file, in the format that the file's ending names."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from symbolic.errors import InputError
from whyimitate.render.document import Document, Figure
from whyimitate.render.drawing import IMAGE_FORMATS, Attach, ImageType, image
from whyimitate.render.text import to_text

PAGE_FORMATS = ("html", "md", "tex", "ipynb")
FORMATS = ("json", "txt", *PAGE_FORMATS, "csv", *IMAGE_FORMATS, "lean", "smt2", "proof")


def check_destination(path: Path, formats: Sequence[str] = FORMATS, coming: Path | None = None) -> None:
    """Refuse a path that cannot serve, before any work is done. That work may make a folder, `coming`."""
    if (format := format_of(path)) not in formats:
        cause = f"this result cannot be written as .{format}"
        hint = f"End the name in one of .{' .'.join(name for name in FORMATS if name in formats)}."
        raise InputError(cause if format in FORMATS else f"cannot tell the format of {path}", hint=hint)
    with writing_to(path):
        folder = Path(os.path.realpath(path)).parent
        if folder.is_dir():
            check_writable(path)
        elif not (coming and Path(os.path.realpath(coming)).is_relative_to(folder)):
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")


def files_among(arguments: Iterable[object]) -> dict[str, str]:
    """The files that these name, alone or in a list: the real path of each, by its name as given."""
    listed = (item for given in arguments for item in (given if isinstance(given, list | tuple) else [given]))
    names = {os.fspath(item) for item in listed if isinstance(item, str | os.PathLike)}
    return {name: os.path.realpath(name) for name in names if os.path.isfile(name)}


def check_no_input(path: Path, inputs: Mapping[str, str]) -> None:
    """`inputs` are from `files_among`."""
    for name, real in sorted(inputs.items()):
        with suppress(OSError):
            if os.path.samefile(real, path):
                hint = "Nothing was written. Choose another name."
                raise InputError(f"{path} would replace the input {name}", hint=hint)


def check_writable(path: Path) -> None:
    """Replacing a file takes no right to write to it, so a read-only one must be looked for."""
    with writing_to(path):
        with suppress(FileNotFoundError):
            if stat.S_ISDIR(mode := path.stat().st_mode):
                raise InputError(f"cannot write {path}: it is a folder")
            if _is_read_only(path):
                raise InputError(f"cannot write {path}: it is read-only", hint="Choose another name.")
            if not stat.S_ISREG(mode):
                return
        check_room(path.resolve().parent)


def check_room(folder: Path) -> None:
    """That a file can be made in the folder."""
    if _is_read_only(folder):
        raise InputError(f"cannot write into {folder}: it is read-only", hint="Choose another folder.")
    tempfile.TemporaryFile(dir=folder).close()


def _is_read_only(path: Path) -> bool:
    """The mode counts even for the superuser, whom the system would let through."""
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def save(path: Path, written_as: Callable[[str, Attach], str | bytes]) -> None:
    """Markdown and LaTeX cannot hold an image, so theirs go beside the file, named by their content."""
    check_destination(path)
    images: dict[Path, bytes] = {}

    def attach(figure: Figure, kind: ImageType) -> str:
        content = image(figure, kind)
        name = f"figure-{digest(content)[:10]}.{kind}"
        images[path.parent / name] = content
        return name

    content = written_as(format_of(path), attach)
    check_unclaimed(images)
    write_whole(images | {path: content.encode() if isinstance(content, str) else content})


def page(document: Document, format: str, attach: Attach) -> str:
    """The document as text, or in one of `PAGE_FORMATS`. Each writer is imported only when it is wanted."""
    match format:
        case "txt":
            return to_text(document) + "\n"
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


def check_unclaimed(files: Mapping[Path, bytes], ours: Collection[tuple[str, str]] = ()) -> None:
    """Refuse to replace a file, unless it would not change or its name and digest are among `ours`."""
    for path, content in files.items():
        with writing_to(path):
            if not os.path.lexists(path):
                continue
            old = path.read_bytes() if path.is_file() and not path.is_symlink() else None
            if old is None or not (old == content or (path.name, digest(old)) in ours):
                cause = f"{path} is in the way: whyimitate did not write it, or it has been edited since"
                raise InputError(cause, hint="Nothing was written. Move it, or choose another folder.")
            if old != content:
                check_writable(path)


def write_whole(files: Mapping[Path, bytes]) -> None:
    """Write drafts of them all before any takes its place, so that a failure damages no file."""
    with ExitStack() as cleanup:
        drafts: dict[Path, Path] = {}
        for path, content in files.items():
            with writing_to(path):
                if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
                    path.write_bytes(content)
                    continue
                folder = cleanup.enter_context(tempfile.TemporaryDirectory(dir=path.resolve().parent))
                drafts[path] = Path(folder, "draft")
                drafts[path].write_bytes(content)
                if path.exists():
                    shutil.copymode(path, drafts[path])
        for path, draft in drafts.items():
            with writing_to(path):
                os.replace(draft, path.resolve())


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
