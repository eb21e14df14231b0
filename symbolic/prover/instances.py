"""Choosing the facts, and the values of their variables, that bear on some terms."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from symbolic.kernel.normal import APPLICATIONS
from symbolic.kernel.sorts import NUMBERS, variable_sort
from symbolic.kernel.syntax import substitute, symbols_in
from symbolic.language.terms import ZERO, Term, call, name
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Fact, Inference, Routine
from symbolic.prover.solver import SolverQuery
from symbolic.tactics.matching import Values, parts_of
from symbolic.tactics.monomials import SUMS, conditions_and_conclusion, general_variables, joined

_EFFORT, _EFFORT_FOR_ROUTINE = 60_000, 15_000
_MAX_PER_FACT = 40
_MAX_PREMISES = 80
_MAX_NUMBERS = 5


def follows(
    context: Context, goal: Term, premises: Sequence[Fact], kind: type[Inference] = Inference
) -> Inference | None:
    """By real arithmetic, in which each sum is just an unknown number."""
    effort = _EFFORT_FOR_ROUTINE if kind is Routine else _EFFORT
    core = SolverQuery(context.view, [call("not", goal), *(p.statement for p in premises)]).core(effort)
    return None if core is None else kind(goal, tuple(premises[position - 1] for position in core[1:]))


def relevant(context: Context, terms: Sequence[Term], reach: int, first: Sequence[Fact] = ()) -> list[Fact]:
    """Instances that speak of nothing but the terms' atoms and constants.

    With each further `reach`, also those that bring in new atoms.
    """
    view = context.view
    chosen = {fact.statement: fact for fact in first}
    is_absurd = not any(map(view.atoms, terms))
    particular = [fact for fact in context.facts if reach and not fact.variables]
    supposed = [fact.statement for fact in particular if fact.is_local or is_absurd]
    sources = [*terms, *chosen, *supposed]
    atoms = dict.fromkeys(view.atoms_in(sources))
    atoms |= dict.fromkeys(_on_diagonals(context, terms))
    for turn in range(reach + 2):
        members = context.members_of(*sources) + (context.members if turn < reach else [])
        known, numbers = dict(atoms), numbers_in(context, atoms)
        symbols = symbols_in(*known)
        for fact in context.facts:
            own = symbols_in(view.unfolded(fact.statement))
            if own and own.isdisjoint(symbols):
                continue
            for instance in _instances(
                context, fact, known, [*dict.fromkeys(members), *numbers], turn < reach
            ):
                if instance.statement in chosen or len(chosen) >= _MAX_PREMISES:
                    continue
                inside = view.atoms(instance.statement)
                new = [atom for atom in inside if atom not in known]
                is_linked = len(new) < len(inside) or not inside or (turn < reach and _sums_them(new, known))
                if is_linked and (turn < reach or not any(atom.args for atom in new)):
                    chosen[instance.statement] = instance
                    atoms |= dict.fromkeys(new)
                    sources.append(instance.statement)
        if turn >= reach and len(atoms) == len(known):
            break
    return list(chosen.values())


@remembered
def with_relevant(context: Context, goal: Term) -> list[Term]:
    """The goal, and the statements of the facts that are one step from it."""
    return [goal, *(fact.statement for fact in relevant(context, [goal], 1))]


def _sums_them(totals: Sequence[Term], atoms: Iterable[Term]) -> bool:
    """Whether one of the first is the sum of a symbol that is among the second."""
    symbols = {atom.label for atom in atoms if atom.op == "apply"}
    return any(
        total.op in SUMS and total.args[0].op == "apply" and total.args[0].label in symbols
        for total in totals
    )


def _on_diagonals(context: Context, terms: Sequence[Term]) -> Iterator[Term]:
    """Where a term asks whether i = j, its atoms matter with i for j too."""
    parts = (part for term in terms for part, bound in parts_of(context.view.unfolded(term)) if not bound)
    pairs = dict.fromkeys(part.args for part in parts if part.op in ("==", "!="))
    for pair in list(pairs)[:_MAX_NUMBERS]:
        for variable, value in (pair, pair[::-1]):
            if variable.op == "name" and context.algebra.sort(variable) not in NUMBERS:
                atoms = (atom for term in terms for atom in context.view.atoms(term) if atom.op == "apply")
                yield from (substitute(atom, {str(variable.label): value}) for atom in atoms)
                break


def _instances(
    context: Context, fact: Fact, atoms: Collection[Term], at_hand: Sequence[Term], is_generous: bool
) -> Iterator[Fact]:
    if not fact.variables:
        yield fact
        return
    partial = [
        values
        for trigger in context.view.atoms(fact.statement)
        if trigger.args and general_variables(trigger)
        for atom in atoms
        if atom.op == trigger.op and (atom.op != "apply" or atom.label == trigger.label)
        for values in context.algebra.atom_matches(trigger, atom)
    ]
    partial += _inside_sums(context, fact, atoms) if is_generous else []
    partial = sorted(
        {frozenset(values.items()): values for values in partial}.values(), key=len, reverse=True
    )
    constants = numbers_in(context, _constants(context, fact))
    spare = [] if fact.is_from_library else [*dict.fromkeys([*at_hand, *constants])]
    found: dict[frozenset[tuple[str, Term]], None] = {}
    for start in partial or ([] if any(a.args for a in context.view.atoms(fact.statement)) else [{}]):
        ways = _completed(context, start, fact.variables, partial, spare, is_generous)
        found |= dict.fromkeys(frozenset(values.items()) for values in islice(ways, _MAX_PER_FACT))
        if len(found) >= _MAX_PER_FACT:
            break
    context.algebra.spend(20 * len(atoms) + 100 * len(found))
    yield from filter(None, (_instance(context, fact, values) for values in found))


def _inside_sums(context: Context, fact: Fact, atoms: Collection[Term]) -> list[Values]:
    """The values at which one of the atoms is a term of a sum in the fact."""
    sums = filter(general_variables, context.view.sums_in([fact.statement]))
    summands = [factors[0] for total in sums if len(factors := context.algebra.opened((total,)).factors) == 1]
    matches = (
        v for summand in summands for atom in atoms for v in context.algebra.atom_matches(summand, atom)
    )
    return [
        {label: value for label, value in values.items() if label in fact.variables} for values in matches
    ]


def _constants(context: Context, fact: Fact) -> list[Term]:
    return [atom for atom in context.view.atoms(fact.statement) if atom.op == "apply" and not atom.args]


@remembered
def _instance(context: Context, fact: Fact, values: frozenset[tuple[str, Term]]) -> Fact | None:
    """None if it says nothing."""
    instance = fact.at(dict(sorted(values, key=lambda pair: pair[0])))
    conditions, conclusion = conditions_and_conclusion(instance.statement)
    if conclusion.op in ("==", "<=", ">=") and conclusion.args[0] == conclusion.args[1]:
        return None
    return None if any(c.op in ("!=", "<", ">") and c.args[0] == c.args[1] for c in conditions) else instance


def _completed(
    context: Context,
    values: Values,
    variables: Sequence[str],
    partial: Sequence[Values],
    spare: Sequence[Term],
    is_generous: bool,
) -> Iterator[Values]:
    label = next((label for label in variables if label not in values), None)
    if label is None:
        yield values
        return
    ways = [both for more in partial if label in more and (both := joined([values, more]))]
    if not ways or (is_generous and variable_sort(label) not in NUMBERS):
        ways += [values | {label: term} for term in stand_ins(context, label, spare)]
    for way in ways:
        yield from _completed(context, way, variables, partial, spare, is_generous)


def stand_ins(context: Context, label: str, terms: Sequence[Term]) -> list[Term]:
    """Values for a variable that nothing pins down. Failing all else, it stays as it is: no sort is empty."""
    fitting = [term for term in terms if context.algebra.fits(term, label)]
    if variable_sort(label) in NUMBERS:
        return list(dict.fromkeys([*fitting[:_MAX_NUMBERS], ZERO])) if terms else []
    return fitting or [name(f"?any:{variable_sort(label)}")]


def numbers_in(context: Context, atoms: Iterable[Term]) -> list[Term]:
    """Those to which a symbol is applied, and then the variables and constants."""
    arguments, plain = [], []
    for atom in atoms:
        for part, bound in parts_of(atom):
            if part.op in APPLICATIONS:
                arguments += [arg for arg in part.args if bound.isdisjoint(arg.names)]
        plain += [] if atom.args else [atom]
    return [term for term in dict.fromkeys([*arguments, *plain]) if context.algebra.sort(term) in NUMBERS]
