"""Which claims of a file have to be checked, for the sake of a few, or after an edit."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from symbolic.proofs import source
from symbolic.proofs.reader import blocks
from symbolic.proofs.scope import unknown


def claims_in(statements: Sequence[source.Statement]) -> dict[str, source.Proposition]:
    return {claim.name.text: claim for claim in statements if isinstance(claim, source.Proposition)}


def up_to(statements: Sequence[source.Statement], wanted: Collection[str]) -> Sequence[source.Statement]:
    """Without all that follows the last of the wanted claims."""
    claims = claims_in(statements)
    for title in wanted:
        if title not in claims:
            raise unknown("claim", source.Word.of(title), claims, f"The file has: {', '.join(claims)}.")
    return statements[: 1 + max(statements.index(claims[title]) for title in wanted)]


def cited_by(wanted: Collection[str], text: str, file: str) -> set[str]:
    """Those claims, and the ones that they name, directly or through others or as in FACT_INSTANCE."""
    needed, words = set(wanted), set[str]()
    for title, block in reversed(titled_blocks(text, file)):
        if title and any(word == title or word.startswith(f"{title}_") for word in words):
            needed.add(title)
        if title in needed or block.startswith("instance"):
            words.update(re.findall(r"\w+", block))
    return needed


def titled_blocks(text: str, file: str) -> list[tuple[str | None, str]]:
    """The text of each statement without comments, after its name if it is a claim."""
    texts = ("\n".join(filter(None, map(str.rstrip, span.text.splitlines()))) for span in blocks(text, file))
    return [(found[1] if (found := re.match(r"claim\s+(\w+)", block)) else None, block) for block in texts]
