"""Names for the variables of a proof that was found: the file's own where they will do, and else new ones."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from symbolic.kernel.sorts import variable_sort
from symbolic.language.terms import BINDERS, Term, name
from symbolic.language.text import to_text

_FIRST_LETTERS = {"Real": "u", "Nat": "m"}


class Lettering:
    def __init__(self, variables: Mapping[str, str], taken: Collection[str]) -> None:
        """`variables` has the label of each declared name. A new name avoids the words that are `taken`."""
        self._sorts = {word: variable_sort(label) for word, label in variables.items()}
        self._taken = taken
        self.new: dict[str, str] = {}
        """The sort of each name that has yet to be declared."""

    def letter(self, label: str, in_use: Collection[str]) -> str:
        stem, sort = label.lstrip("?").partition(":")[0], variable_sort(label)
        known = [word for word, own in (self._sorts | self.new).items() if own == sort]
        if free := [word for word in known if word not in in_use]:
            return stem if stem in free else free[0]
        first = known[0] if known else _FIRST_LETTERS.get(sort, "a")
        following = [chr(ord(first) + n) for n in range(6)] if len(first) == 1 else []
        spellings = (
            *(s for s in following if s.isascii() and s.isalpha()),
            *(f"{first}{n}" for n in range(1, 1000)),
        )
        word = next(s for s in spellings if s not in self._taken and s not in self._sorts | self.new)
        self.new[word] = sort
        return word

    def extended(self, letters: Mapping[str, str], *terms: Term) -> dict[str, str]:
        """With a letter for each free variable of the terms."""
        letters = dict(letters)
        for label in sorted(frozenset[str]().union(*(term.names for term in terms)) - letters.keys()):
            letters[label] = self.letter(label, letters.values())
        return letters

    def text(self, term: Term, letters: Mapping[str, str], bound: dict[str, str] | None = None) -> str:
        """`bound` gets the letters of the binders' variables."""
        return to_text(self.lettered(term, letters, {} if bound is None else bound), proof=True)

    def lettered(self, term: Term, letters: Mapping[str, str], bound: dict[str, str]) -> Term:
        label = str(term.label)
        if term.op == "name":
            return name(letters[label])
        if term.op == "apply" and not term.args:
            return name(label)
        if term.op in BINDERS:
            word = self.letter(label, letters.values())
            bound.setdefault(label, word)
            body = self.lettered(term.args[0], {**letters, label: word}, bound)
            return Term(term.op, (body, *(self.lettered(end, letters, bound) for end in term.args[1:])), word)
        if term.op == "at" and term.args[0].op == "name":
            return Term(
                "apply", (self.lettered(term.args[1], letters, bound),), letters[str(term.args[0].label)]
            )
        return term.with_args(self.lettered(arg, letters, bound) for arg in term.args)
