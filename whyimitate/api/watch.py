"""Checking a proof file again after each edit, but only the claims that the edit can affect."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from symbolic.proofs.imports import used_files
from symbolic.proofs.outcome import Claim
from symbolic.proofs.reader import read_statements
from symbolic.proofs.selection import titled_blocks
from whyimitate.api.proofs import check_proof
from whyimitate.files.text import read_text
from whyimitate.render.document import Document
from whyimitate.render.proofs import update_blocks


class Watcher:
    """`options` are those of `check_proof`."""

    def __init__(self, file: str, claims: Sequence[str] = (), **options: Any) -> None:
        self._file, self._wanted, self._options = file, claims, options
        self._text: str | None = None
        self._used: dict[str, str] = {}
        self.claims: dict[str, Claim] = {}
        self.checked: list[str] = []
        """The claims that the last update checked."""
        self._contexts: dict[str, object] = {}

    def update(self) -> Document | None:
        """None if no file has changed. After an `InputError` it can be called again."""
        text = read_text(self._file)
        used = used_files(text, self._file, read_text)
        if (text, used) == (self._text, self._used):
            return None
        self._text, self._used, self.checked = text, used, []
        blocks = titled_blocks(text, self._file)
        titles = [title for title, _ in blocks if title]
        wanted = self._wanted or titles
        if not titles or len(set(titles)) < len(titles) or not set(wanted) <= set(titles):
            self._check(text, self._wanted)  # for its error
        while stale := [t for t, c in self._current(blocks) if t in wanted and self._contexts.get(t) != c]:
            self._check(text, () if stale == titles else stale)
            self._contexts |= {title: context for title, context in self._current(blocks) if title in stale}
        if not self.checked:
            read_statements(text, self._file)  # for any error after the last claim
        self.claims = {title: self.claims[title] for title in wanted}
        self._contexts = {title: self._contexts[title] for title in wanted}
        return Document(self._file, update_blocks(list(self.claims.values()), self.checked))

    def _check(self, text: str, titles: Sequence[str]) -> None:
        proof = check_proof(text, self._file, claims=titles, read=self._used.__getitem__, **self._options)
        self.claims |= proof.report.claims
        self.checked += proof.report.claims

    def _current(self, blocks: Sequence[tuple[str | None, str]]) -> Iterator[tuple[str, object]]:
        """What each status depends on. Of an earlier claim, that is its statement and whether it holds."""
        before: list[object] = [*self._used.items()]
        for title, block in blocks:
            if title:
                yield title, (*before, block)
                claim = self.claims.get(title) if title in self._contexts or title in self.checked else None
                before.append((title, claim.statement, claim.status == "proved") if claim else block)
            elif block.split()[0] not in ("text", "section"):
                before.append(block)
