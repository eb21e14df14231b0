"""What is asked of a model: the assumptions as clauses, and perhaps that a claim be false."""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from symbolic.kernel.sorts import NAT, is_finite, variable_sort
from symbolic.kernel.syntax import labels_in, sorts_in, symbols_in
from symbolic.language.terms import Term, subterms
from symbolic.structures.grounding import Grounding, Values
from symbolic.structures.quantifiers import clauses, closed
from symbolic.structures.setting import Setting


class ModelProblem:
    def __init__(self, setting: Setting, claim: Term | None = None) -> None:
        self.claim = claim
        self.assumed = [c for h in setting.assumptions if not h.general for c in closed(h.statement)]
        self.general = [hypothesis for hypothesis in setting.assumptions if hypothesis.general]
        self.denial = list(clauses(claim, False)) if claim else []
        hypotheses = (h for assumption in setting.assumptions for h in (assumption, *assumption.premises))
        self.terms = [h.statement for h in hypotheses if not h.is_definition] + ([claim] if claim else [])
        """With the definitions and the candidates of their symbols."""
        used: set[str] = set()
        for term in self.terms:  # the list grows on the way
            for symbol in sorted(symbols_in(term) - used):
                used.add(symbol)
                self.terms += [*setting.bodies(symbol), *(f.body for f in setting.candidates.get(symbol, ()))]
        self.symbols = dict(setting.symbols)
        """The coefficients of closed forms join these."""
        self.setting = replace(setting, symbols=self.symbols)
        self.free = [symbol for symbol in self.symbols if symbol in used and not setting.is_defined(symbol)]
        sorts = set[str]().union(*(sorts_in(term, self.symbols) for term in self.terms))
        self.sorts = sorted(filter(is_finite, sorts))
        variables = (variable_sort(label) for term in self.terms for label in labels_in(term))
        tables = (sort for s in self.free for sort in (*self.symbols[s].arguments, self.symbols[s].result))
        self.has_time = NAT in (*variables, *tables)
        self._taken = set(self.symbols)
        self.variables = {label: self.new_name(label) for label in sorted(claim.names if claim else ())}
        """The table for each variable of the claim."""
        parts = (part for clause in [*self.denial, *self.assumed] for part in subterms(clause))
        wanted = (p for p in parts if p.op == "some" and not is_finite(variable_sort(p.label)))
        self.witnesses = {part: self.new_name(str(part.label)) for part in dict.fromkeys(wanted)}

    def new_name(self, label: str) -> str:
        stem = label.partition(":")[0].lstrip("#") or "x"
        word = next(new for n in count() if (new := f"{stem}{n or ''}") not in self._taken)
        self._taken.add(word)
        return word

    def claim_values(self, grounding: Grounding) -> Values:
        return {v: grounding.entry(table, (), variable_sort(v)) for v, table in self.variables.items()}
