"""The lines of a proof, from the facts that the search has linked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from symbolic.kernel.syntax import body_at, guarded
from symbolic.language.terms import Term, compare, name, subterms
from symbolic.prover.context import View
from symbolic.prover.facts import (
    Block,
    Cited,
    Combination,
    Fact,
    Given,
    Inference,
    InferenceChain,
    Instantiation,
    Witnessed,
)
from symbolic.prover.writing.citing import definitions_under, is_hard_to_guess, reasons_for, source_of
from symbolic.prover.writing.lettering import Lettering
from symbolic.prover.writing.tidying import Tidier

_INDENT = "  "
_PLAIN_ENDING = "hence by arithmetic"
_EXTREMES = {"argmax": "maximum", "argmin": "minimum"}


class Style(Enum):
    """Each asks less of the checker than the one before, and more of the reader."""

    POLISHED = auto()
    """With calculations, and with names for witnesses."""
    PLAIN = auto()
    EXPLICIT = auto()
    """With a line for each routine step, and the values of each fact that is cited."""


@dataclass
class _Level:
    """What stands in one proof, or in the proof of one of its lines."""

    letters: dict[str, str]
    """Those of the fixed variables."""
    obtained: dict[Term, Term] = field(default_factory=dict)
    """The variable that stands for a witness."""
    stated: set[Term | str] = field(default_factory=set)
    lines: list[str] = field(default_factory=list)

    def inner(self, letters: Mapping[str, str]) -> _Level:
        return _Level(dict(letters), dict(self.obtained), set(self.stated))


class Writer:
    def __init__(self, view: View, lettering: Lettering, style: Style) -> None:
        self._view, self._lettering, self._style = view, lettering, style
        self._tidier = Tidier(view)
        self._existences: dict[Term, Witnessed] = {}

    def proof(self, fact: Fact, fixed: frozenset[str]) -> list[str]:
        """The lines that go under a claim."""
        self._existences = {w: f for f in fact.ancestry() if isinstance(f, Witnessed) for w in f.witnesses}
        level, fact = _Level({label: label.partition(":")[0] for label in fixed}), _unwrapped(fact)
        if isinstance(fact, Block) and self._needs_room(fact, level):
            apart = {
                f"'{label}" if label in fact.subject.names else label: word
                for label, word in level.letters.items()
            }
            self._state_block(fact, level, apart)
            return [*level.lines, _PLAIN_ENDING]
        self._conclude(fact, level)
        return level.lines

    def _needs_room(self, block: Block, level: _Level) -> bool:
        """Lines for the base of an induction cannot stand under a condition on its variable."""
        if not block.base or guarded(block.statement)[0].names.isdisjoint(block.subject.names):
            return False
        trial = level.inner(level.letters)
        self._reasons(_as_one_step(block.base), trial, level.letters)
        return bool(trial.lines)

    def _conclude(self, fact: Fact, level: _Level) -> None:
        """Lines that end the proof of this level's goal, whose condition is assumed already."""
        fact = self._polished(_unwrapped(fact))
        if isinstance(fact, Block) and fact.word == "suppose":
            self._conclude(fact.conclusion, level)
        elif isinstance(fact, Block):
            self._open(fact, level)
        elif isinstance(fact, InferenceChain):
            self._state(fact, level)
            level.lines.append(_PLAIN_ENDING)
        else:
            reasons = self._reasons(fact, level, level.letters)
            level.lines.append(f"hence by {reasons}")

    def _polished(self, fact: Fact) -> Fact:
        if not (self._style is Style.POLISHED and isinstance(fact, Combination) and fact.calculation):
            return fact
        links = fact.calculation.links
        return replace(links[0], statement=fact.statement) if len(links) == 1 else fact.calculation

    def _open(self, block: Block, level: _Level) -> None:
        subject, letters = block.subject, level.letters
        self._obtain_witnesses(subject, level)
        match block.word:
            case "suppose":
                level.lines.append(f"suppose {self._text(subject, level, letters)}")
            case "fix":
                letters[str(subject.label)] = self._lettering.letter(str(subject.label), letters.values())
                level.lines.append(f"fix {letters[str(subject.label)]}")
            case "take":
                variable = self._lettering.letter(str(subject.args[0].label), letters.values())
                level.lines.append(f"take {variable} := {self._text(subject.args[1], level, letters)}")
            case "induct":
                assert block.base
                before = set(level.stated)
                reasons = self._reasons(_as_one_step(block.base), level, letters)
                level.lines.append(f"induct on {letters[str(subject.label)]} by {reasons}")
                level.stated = before if guarded(block.statement)[0].names else level.stated
        self._conclude(block.conclusion, level)

    def _obtain_witnesses(self, term: Term, level: _Level) -> None:
        """Each particular witness or best member in the term gets a name."""
        for part in subterms(term) if self._style is Style.POLISHED else ():
            binder = self._view.names.binder(part)
            if not binder or part in level.obtained or not part.names <= level.letters.keys():
                continue
            if binder.op in _EXTREMES:
                extreme = self._view.names.shortened(Term(_EXTREMES[binder.op], binder.args, binder.label))
                self._obtain((part,), compare(body_at(binder, part), "==", extreme), "arithmetic", level)
            elif (found := self._existences.get(part)) and _is_plain_existence(found):
                reasons = self._reasons(found.uses[0], level, level.letters)
                self._obtain(found.witnesses, found.statement, reasons, level)

    def _obtain(self, witnesses: tuple[Term, ...], condition: Term, reasons: str, level: _Level) -> None:
        words = []
        for witness in witnesses:
            binder = self._view.names.binder(witness) or witness
            label = f"'{len(level.obtained)}{binder.label}"
            words.append(self._lettering.letter(label, level.letters.values()))
            level.letters[label], level.obtained[witness] = words[-1], name(label)
        text = self._text(condition, level, level.letters)
        level.lines.append(f"obtain {', '.join(words)} where {text}  by {reasons}")
        level.stated.add(condition)

    def _state(self, fact: Fact, level: _Level) -> None:
        self._obtain_witnesses(fact.statement, level)
        if fact.statement not in level.stated:
            fact = self._polished(fact)
            if isinstance(fact, Block):
                self._state_block(fact, level, level.letters)
            elif isinstance(fact, InferenceChain):
                self._state_calculation(fact, level)
            else:
                self._state_step(fact, level)
            level.stated.add(fact.statement)

    def _state_step(self, fact: Fact, level: _Level) -> None:
        self._state_reasons(fact, level)
        letters, bound = self._lettering.extended(level.letters, fact.statement), dict[str, str]()
        if (text := self._text(fact.statement, level, letters, bound)) not in level.stated:
            level.stated.add(text)
            level.lines.append(
                _remarked(f"have {text}  by {self._reasons(fact, level, bound | letters)}", fact)
            )

    def _state_block(self, block: Block, level: _Level, letters: Mapping[str, str]) -> None:
        inner = level.inner(self._lettering.extended(letters, block.statement))
        head = f"have {self._text(block.statement, level, inner.letters)}"
        self._open(block, inner)
        *moves, ending = inner.lines
        if all(move.startswith(("fix ", "suppose ")) for move in moves) and ":=" not in ending:
            level.lines.append(f"{head} {ending.removeprefix('hence')}")
        else:
            level.lines += [head, *(_INDENT + line for line in inner.lines)]

    def _state_calculation(self, calculation: InferenceChain, level: _Level) -> None:
        for link in calculation.links:
            self._obtain_witnesses(link.statement, level)
            self._state_reasons(link, level)
        letters = self._lettering.extended(level.letters, *(link.statement for link in calculation.links))
        first = self._text(calculation.links[0].statement.args[0], level, letters)
        # A line that began with a minus sign would be read as the rest of the line before.
        lines = [_INDENT + (f"({first})" if first.startswith("-") else first)]
        for link in calculation.links:
            bound: dict[str, str] = {}
            relation = link.statement.op.replace("==", "=")
            text = f"{relation} {self._text(link.statement.args[1], level, letters, bound)}"
            lines.append(_remarked(f"{text}  by {self._reasons(link, level, bound | letters)}", link))
        level.lines += lines

    def _state_reasons(self, fact: Fact, level: _Level) -> list[Fact]:
        """Those that need a line of their own get it."""
        reasons = reasons_for(fact, self._style is Style.EXPLICIT)
        for reason in reasons:
            if not isinstance(source := source_of(reason), Cited | Given):
                self._state(source, level)
            if self._style is Style.EXPLICIT and reason is not source and not isinstance(source, Cited):
                self._state(Inference(reason.statement), level)
        return reasons

    def _reasons(self, fact: Fact, level: _Level, letters: Mapping[str, str]) -> str:
        """What follows the `by`."""
        reasons = self._state_reasons(fact, level)
        terms = [
            self._tidier.tidied(_with_names(shown.statement, level.obtained)) for shown in (fact, *reasons)
        ]
        citations = [text for reason in reasons if (text := self._citation(reason, level, letters))]
        return ", ".join(dict.fromkeys([*definitions_under(self._view, terms), *citations])) or "arithmetic"

    def _citation(self, reason: Fact, level: _Level, letters: Mapping[str, str]) -> str:
        if not isinstance(source := source_of(reason), Cited):
            return ""
        values = reason.values if isinstance(reason, Instantiation) else {}
        given = []
        for equation in source.formulas:
            parameters = {str(arg.label) for arg in equation.args[0].args}
            outer = {label: word for label, word in letters.items() if label not in parameters}
            own = self._lettering.extended(outer, equation)
            given.append(" := ".join(self._text(side, level, own) for side in equation.args))
        is_wanted = self._style is Style.EXPLICIT or is_hard_to_guess(source)
        if is_wanted and "(" not in source.title and all(v.names <= letters.keys() for v in values.values()):
            words = source.words
            given += [
                f"{words[k]} := {self._text(v, level, letters)}" for k, v in values.items() if k in words
            ]
        return f"{source.title}({', '.join(given)})" if given else source.title

    def _text(
        self, term: Term, level: _Level, letters: Mapping[str, str], bound: dict[str, str] | None = None
    ) -> str:
        named = _with_names(term, level.obtained)
        return self._lettering.text(self._tidier.tidied(named), {**level.letters, **letters}, bound)


def _is_plain_existence(fact: Witnessed) -> bool:
    return fact.uses[0].statement.op == "some" and not fact.variables


def _with_names(term: Term, obtained: Mapping[Term, Term]) -> Term:
    if term in obtained or not obtained:
        return obtained.get(term, term)
    return term.with_args(_with_names(arg, obtained) for arg in term.args)


def _unwrapped(fact: Fact) -> Fact:
    """Past the steps that say the same again, or add a condition that was not needed."""
    while type(fact) is Inference and len(fact.uses) == 1:
        if fact.uses[0].statement not in (fact.statement, guarded(fact.statement)[1]):
            break
        fact = fact.uses[0]
    return fact


def _as_one_step(fact: Fact) -> Fact:
    """Without its supposition, if nothing under that needs a line."""
    fact = _unwrapped(fact)
    if (
        isinstance(fact, Block)
        and fact.word == "suppose"
        and isinstance(step := _unwrapped(fact.conclusion), Inference)
    ):
        reasons = reasons_for(step, keeps_routine=False)
        if all(isinstance(source_of(reason), Cited | Given) for reason in reasons):
            return Inference(fact.statement, tuple(reasons))
    return fact


def _remarked(line: str, fact: Fact) -> str:
    return f"{line}  # {fact.remark}" if isinstance(fact, Inference) and fact.remark else line
