"""The names of a pasted formula: those that the user has declared, and the parameters."""

from __future__ import annotations

import re
from collections.abc import Collection

from symbolic.errors import InputError, Place
from symbolic.language.hints import for_unknown_name
from symbolic.language.operators import FUNCTIONS
from symbolic.language.pasted import is_name
from symbolic.language.terms import Term, name, substitute, subterms


class Declarations:
    """Each name that an option gives a role, as the user's code spells it, with our own name for it."""

    def __init__(self) -> None:
        self.ours: dict[str, str] = {}
        self._roles: dict[str, str] = {}

    def declare(self, typed: object, ours: str, role: str) -> None:
        """`typed` is None if the option is not given. `role` words it, as in "the own payoff"."""
        spelling = ours if typed is None else typed.strip() if isinstance(typed, str) else ""
        if not is_name(spelling):
            hint = "Give it as the formula spells it, as in pay[i], self.payoff, agent$w or my-payoff."
            raise InputError(f"{role} needs a name, not {typed!r}", hint=hint)
        if spelling in self.ours:
            raise InputError(f"{self._roles[spelling]} and {role} cannot both be called {spelling!r}")
        self.ours[spelling], self._roles[spelling] = ours, role


def with_plain_names(term: Term, known: Collection[str], reserved: Collection[str]) -> Term:
    """An attribute that is not `known` is a parameter: `self.beta` and `params["beta"]` are `beta`.

    Not so an element, or what two objects both have, since that differs from one individual to another.
    """
    plain = {word: _plain(word) for word in term.names if word not in known}
    taken = [*plain.values(), *map(_plain, known), *reserved, *FUNCTIONS]
    renamed = {word: new for word, new in sorted(plain.items()) if word != new}
    for word, new in renamed.items():
        if not new or taken.count(new) > 1:
            raise unknown_name(term, word)
    return substitute(term, {word: name(new) for word, new in renamed.items()})


def unknown_name(term: Term, word: str) -> InputError:
    return InputError(f"cannot read the name {word!r}", place_of(term, word), for_unknown_name(word))


def place_of(term: Term, word: str) -> Place | None:
    return next(node.place for node in subterms(term) if node == name(word))


def _plain(spelling: str) -> str:
    """Empty if it has a subscript, or is a call."""
    path = re.sub(r"""\[\[?["']([\w.]+)["']\]\]?""", r".\1", spelling)
    last = re.split(r"\.|->|(?<=\w)\$(?![0-9])", path)[-1].replace("$", "").replace("-", "_").lstrip("_")
    return last if re.fullmatch(r"[^\W\d]\w*", last) and not re.search(r"[\[(]", path) else ""
