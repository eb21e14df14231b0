"""The files and theories that a proof file uses, directly or through others."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Mapping
from os.path import isabs, relpath
from pathlib import Path

from symbolic.errors import InputError
from symbolic.proofs import source
from symbolic.proofs.reader import blocks, read_statement

MAX_USED_FILES = 100


def path_of(word: source.Word) -> str | None:
    """Where a quoted name leads from the file in which it stands. `None` for a shipped theory."""
    if not word.text.startswith('"'):
        return None
    folder = posixpath.dirname(_plain(word.place.file or ""))
    return _plain(posixpath.join(folder, _plain(word.text.strip('"'))))


def _plain(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def used_files(text: str, file: str, read: Callable[[str], str]) -> dict[str, str]:
    """The text of each, by its path. `read` raises `InputError` for one that cannot be had."""
    texts: dict[str, str] = {}

    def follow(own_text: str, trail: list[str]) -> None:
        for word in _uses(own_text, trail[-1]):
            if (path := path_of(word)) is None:
                continue
            if path in (earlier := [*map(_plain, trail)]):
                circle = " uses ".join([*earlier[earlier.index(path) :], path])
                raise InputError(f"these files use each other in a circle: {circle}", word.place)
            if not path.lower().endswith(".proof"):
                raise InputError("only a file whose name ends in .proof can be used", word.place)
            if path in texts:
                continue
            if len(texts) == MAX_USED_FILES:
                raise InputError(f"this is past the limit of {MAX_USED_FILES} used files", word.place)
            try:
                texts[path] = read(path)
            except InputError as error:
                hint = "The path is read from the folder of the file that uses it."
                raise InputError(error.cause, word.place, hint) from None
            follow(texts[path], [*trail, path])

    follow(text, [file])
    return texts


def moved(text: str, file: str, folder: Path) -> str:
    """The text of the file, for a copy in that folder which uses the same files."""
    if relpath(Path(file).parent, folder) != ".":
        for word in reversed([*_uses(text, file)]):
            if (path := path_of(word)) and not isabs(word.text.strip('"')):
                new = Path(relpath(path, folder)).as_posix()
                text = f'{text[: word.place.start]}"{new}"{text[word.place.end :]}'
    return text


def foundation(theory: str, texts: Mapping[str, str]) -> str:
    """The theory on which this one is built in the end. Those on different ones may use the same names."""
    first = next(_uses(texts[theory], theory), None)
    return foundation(first.text, texts) if first else theory


def _uses(text: str, file: str) -> Iterator[source.Word]:
    for block in blocks(text, file):
        if block.text.split()[0] == "use" and isinstance(use := read_statement(block, iter(())), source.Use):
            yield from use.theories
