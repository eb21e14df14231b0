"""Whether a model meets an assumption with `for every` as its author meant it.

"For every bandit" is met too easily where there are few outcomes to make bandits from. So a sort that only
the general symbols range over is left open, and the assumption has to be proved for all its sizes.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod

from symbolic.deadline import Deadline, Effort
from symbolic.errors import InputError
from symbolic.kernel.rules import Hypothesis
from symbolic.kernel.sorts import REAL, base_sorts, is_finite, split_sort, variable_sort
from symbolic.kernel.syntax import PastLimit, require_small
from symbolic.language.exact import Point
from symbolic.language.terms import FALSE, Term, name, rewrite
from symbolic.language.text import to_text
from symbolic.proofs.checker import check_text
from symbolic.structures.confirmation import Confirmation, Objection
from symbolic.structures.grounding import Grounding, Shape, Values, bodies
from symbolic.structures.model import entry_label
from symbolic.structures.quantifiers import clauses, closed
from symbolic.structures.setting import Setting

_MAX_STATES = 32
_MAX_PROOFS = 6


class AtAllSizes:
    """The test of such an assumption for one search, which may ask for only so many proofs."""

    def __init__(self) -> None:
        self._proofs_left = _MAX_PROOFS

    def __call__(self, model: Confirmation, hypothesis: Hypothesis, deadline: Deadline) -> Objection | None:
        objection = model.objection_in_general(hypothesis)
        if objection and objection.hypothesis:
            return objection  # with tables for which it fails, from which the search learns
        self._proofs_left -= 1
        deadline = deadline.within(Effort.BRIEF)
        if self._proofs_left >= 0 and _holds_at_all_sizes(model.grounding, hypothesis, deadline):
            return None
        return Objection()


def _holds_at_all_sizes(model: Grounding, hypothesis: Hypothesis, deadline: Deadline) -> bool:
    try:
        reports = (check_text(text, hypothesis.name, deadline) for text in _restatements(model, hypothesis))
        return all(claim.status == "proved" for report in reports for claim in report.claims.values())
    except (PastLimit, InputError):
        return False


def _restatements(model: Grounding, hypothesis: Hypothesis) -> Iterator[str]:
    """A proof file for each state: each way to fill the general tables that have finitely many."""
    setting, general = model.setting, hypothesis.general
    premises = [premise.statement for premise in hypothesis.premises if not premise.is_definition]
    forms = {symbol: form for symbol, form in model.shape.forms.items() if symbol not in general}
    reached = setting.reached([hypothesis.statement, *premises])
    while more := setting.reached(bodies({s: forms[s] for s in reached if s in forms})) - reached:
        reached |= more
    free = {symbol: setting.symbols[symbol] for symbol in sorted(reached) if not setting.is_defined(symbol)}
    indexed = base_sorts(" ".join(sort for s in free.keys() - general for sort in free[s].arguments))
    sizes = {sort: size for sort, size in model.shape.sizes.items() if sort in indexed}
    if 1 in sizes.values() or not general.isdisjoint(setting.reached(bodies(forms))):
        raise PastLimit("it may hold by accident")
    open_sorts = model.shape.sizes.keys() - sizes.keys()
    # A named member of an open sort could be any.
    named = {symbol for symbol in free if not open_sorts.isdisjoint(base_sorts(free[symbol].result))}
    listed = [s for s in free if s in general and sizes.keys() >= {*free[s].arguments, free[s].result}]
    entries = {
        entry_label(symbol, tuple(member.value for member in row)): model.members(free[symbol].result)
        for symbol in listed
        for row in product(*map(model.members, free[symbol].arguments))
    }
    if prod(map(len, entries.values())) > _MAX_STATES:
        raise PastLimit("it has too many states")
    for members in product(*entries.values()):
        state = {label: member.value for label, member in zip(entries, members, strict=True)}
        shape, varying = Shape(sizes, forms, model.shape.horizon), (general | named).difference(listed)
        writer = _Writer(setting, shape, {**(model.point or {}), **state}, varying)
        given = [clause for premise in premises for clause in writer.clauses(premise)]
        if FALSE not in given and (wanted := list(writer.clauses(hypothesis.statement))):
            lines = [f"assume h{k}: {to_text(clause, proof=True)}" for k, clause in enumerate(given)]
            lines += [f"claim g{k}: {to_text(clause, proof=True)}" for k, clause in enumerate(wanted)]
            yield "\n".join([*writer.declarations.values(), *lines])


class _Writer:
    """Writes out the sorts that have a size and the symbols that do not vary, and names all that is left."""

    def __init__(self, setting: Setting, shape: Shape, point: Point, varying: frozenset[str]) -> None:
        self._grounding = Grounding(setting, shape, self._hidden, point, varying)
        self._binders: dict[str, Term] = {}
        self._symbols: dict[object, str] = {}
        self.declarations: dict[str, str] = {}

    def clauses(self, statement: Term) -> Iterator[Term]:
        for part in closed(statement):
            for clause in clauses(require_small(self._written(self._grounding.ground(part, {})))):
                while clause.op == "all":
                    clause = clause.args[0]
                yield clause

    def _hidden(self, binder: Term, values: Values) -> Term:
        """A binder that cannot be written out goes by a name meanwhile."""
        variable, whole = map(self._grounding.variable, (variable_sort(binder.label), REAL))
        body = self._grounding.ground(binder.args[0], {**values, str(binder.label): variable})
        self._binders[str(whole.label)] = Term(binder.op, (body,), variable.label)
        return whole

    def _written(self, term: Term) -> Term:
        return rewrite(term, lambda part: self._named(str(part.label)) if part.op == "name" else part)

    def _named(self, label: str) -> Term:
        grounding = self._grounding
        if label in grounding.stands:
            raise PastLimit("it speaks of a recursion")
        if binder := self._binders.get(label):
            return Term(binder.op, (self._written(binder.args[0]),), self._named(str(binder.label)).label)
        if label not in grounding.unknowns:
            word, sort = f"x{label[1:]}", self._sort(grounding.sorts[label])
            self.declarations[word] = f"{'index' if is_finite(sort) else 'variable'} {word}: {sort}"
            return name(word)
        symbol, arguments, result = grounding.unknowns[label]
        sorts = grounding.setting.symbols[symbol].arguments
        # Each row at members of the written-out sorts is a symbol of its own.
        left = {k: sort for k, sort in enumerate(sorts) if sort not in grounding.shape.sizes}
        row = tuple(argument for k, argument in enumerate(arguments) if k not in left)
        word = self._symbols.setdefault((symbol, row), f"f{len(self._symbols)}")
        head = f"{word}({', '.join(map(self._sort, left.values()))})" if left else word
        self.declarations[word] = f"symbol {head}: {self._sort(result)}"
        return Term("apply", tuple(self._written(arguments[k]) for k in left), word) if left else name(word)

    def _sort(self, sort: str) -> str:
        if split_sort(sort):
            raise PastLimit("it ranges over functions")
        if is_finite(sort) and sort not in self._grounding.shape.sizes:
            self.declarations.setdefault(sort, f"index any{len(self.declarations)}: {sort}")
        return REAL if sort in self._grounding.shape.sizes else sort
