"""The lines of a proof, from the facts that the search has linked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from symbolic.kernel.sorts import REAL, variable_sort
from symbolic.kernel.syntax import guarded, substitute
from symbolic.language.terms import Term, conjuncts, subterms
from symbolic.prover.context import View
from symbolic.prover.facts import Block, Calculation, Cited, Fact, Given, Instance, Part, Routine, Step
from symbolic.prover.lettering import Lettering
from symbolic.prover.tidying import Tidier
from symbolic.tactics.monomials import symbols_of

_INDENT = "  "


class Style(Enum):
    BRIEF = auto()
    EXPLICIT = auto()
    """With a line for each routine step, and the values of each fact that is cited."""


@dataclass
class _Level:
    """What stands in one proof, or in the proof of one of its lines."""

    letters: dict[str, str]
    """Those of the fixed variables."""
    stated: set[Term]
    lines: list[str] = field(default_factory=list)

    def inner(self, letters: Mapping[str, str]) -> _Level:
        return _Level(dict(letters), set(self.stated))


class Writer:
    def __init__(self, view: View, lettering: Lettering, style: Style) -> None:
        self._view, self._lettering, self._is_explicit = view, lettering, style is Style.EXPLICIT
        self._tidier = Tidier(view)

    def proof(self, fact: Fact, fixed: frozenset[str]) -> list[str]:
        """The lines that go under a claim."""
        level = _Level({label: label.partition(":")[0] for label in fixed}, set())
        self._conclude(fact, level, is_claim=True)
        return level.lines

    def _conclude(self, fact: Fact, level: _Level, is_claim: bool = False) -> None:
        """Lines that end the proof of this level's goal."""
        while type(fact) is Step and len(fact.uses) == 1 and _is_restated(fact, fact.uses[0]):
            fact = fact.uses[0]
        if isinstance(fact, Block) and fact.word == "suppose":
            self._conclude(fact.conclusion, level)
        elif isinstance(fact, Block) and (not is_claim or self._can_open(fact, level)):
            self._open(fact, level)
        elif isinstance(fact, Block):
            apart = {label: Term("name", label=f"?{label}") for label in fact.subject.names}
            self._state_block(fact, level, {k: v for k, v in level.letters.items() if k not in apart})
            level.lines.append("hence by arithmetic")
        elif isinstance(fact, Calculation):
            self._state(fact, level)
            level.lines.append("hence by arithmetic")
        else:
            reasons = self._reasons(fact, level, level.letters)
            level.lines.append(_remarked(f"hence by {reasons}", fact))

    def _can_open(self, block: Block, level: _Level) -> bool:
        """Lines before an induction stand under the claim's condition, which may mention its variable."""
        if not block.base or guarded(block.statement)[0].names.isdisjoint(block.subject.names):
            return True
        trial = level.inner(level.letters)
        self._reasons(_single_step(block.base), trial, level.letters)
        return not trial.lines

    def _open(self, block: Block, level: _Level) -> None:
        subject, letters = block.subject, level.letters
        match block.word:
            case "suppose":
                level.lines.append(f"suppose {self._text(subject, letters)}")
            case "fix":
                letters[str(subject.label)] = self._lettering.letter(str(subject.label), letters.values())
                level.lines.append(f"fix {letters[str(subject.label)]}")
            case "take":
                variable = self._lettering.letter(str(subject.args[0].label), letters.values())
                level.lines.append(f"take {variable} := {self._text(subject.args[1], letters)}")
            case "induct":
                assert block.base
                reasons = self._reasons(_single_step(block.base), level, letters)
                level.lines.append(f"induct on {letters[str(subject.label)]} by {reasons}")
        self._conclude(block.conclusion, level)

    def _state(self, fact: Fact, level: _Level) -> None:
        if fact.statement in level.stated:
            return
        if isinstance(fact, Block):
            self._state_block(fact, level, level.letters)
        elif isinstance(fact, Calculation):
            self._state_calculation(fact, level)
        else:
            letters = self._lettering.extended(level.letters, fact.statement)
            text = self._text(fact.statement, letters, bound := {})
            level.lines.append(
                _remarked(f"have {text}  by {self._reasons(fact, level, bound | letters)}", fact)
            )
        level.stated.add(fact.statement)

    def _state_block(self, block: Block, level: _Level, kept: Mapping[str, str]) -> None:
        """`kept` has the fixed variables that keep their letters in it."""
        shadowed = {f"'{label}": word for label, word in level.letters.items() if label not in kept}
        inner = level.inner(self._lettering.extended({**kept, **shadowed}, block.statement))
        head = f"have {self._text(block.statement, inner.letters)}"
        self._open(block, inner)
        if block.word == "suppose" and len(inner.lines) == 2:
            level.lines.append(head + " " + inner.lines[1].removeprefix("hence"))
        else:
            level.lines += [head, *(_INDENT + line for line in inner.lines)]

    def _state_calculation(self, calculation: Calculation, level: _Level) -> None:
        letters = self._lettering.extended(level.letters, calculation.statement)
        lines = [
            _remarked(
                f"  {_bracketed(self._text(calculation.links[0].statement.args[0], letters))}", calculation
            )
        ]
        for link in calculation.links:
            text = self._text(link.statement.args[1], letters, bound := {})
            relation = link.statement.op.replace("==", "=")
            lines.append(
                _remarked(f"{relation} {text}  by {self._reasons(link, level, bound | letters)}", link)
            )
        level.lines += lines

    def _reasons(self, fact: Fact, level: _Level, letters: Mapping[str, str]) -> str:
        """What follows the `by`. Whatever needs a line of its own gets it first."""
        uses = [leaf for use in _uses(fact) for leaf in self._leaves(use)]
        citations, seen = [], [fact.statement]
        for use in uses:
            source = use.source if isinstance(use, Instance) else use
            if isinstance(source, Cited):
                citations.append(self._citation(use, source, letters))
            elif not isinstance(source, Given):
                self._state(source, level)
            if self._is_explicit and isinstance(use, Instance) and not isinstance(source, Cited):
                self._state(Step(use.statement), level)
            seen.append(use.statement)
        return ", ".join(dict.fromkeys([*self._definitions(seen), *citations])) or "arithmetic"

    def _leaves(self, fact: Fact) -> Iterator[Fact]:
        """The facts, or instances of facts, that stand for this one in a step."""
        if isinstance(fact, Instance):
            for leaf in self._leaves(fact.source):
                source, values = (leaf.source, leaf.values) if isinstance(leaf, Instance) else (leaf, {})
                values = {label: substitute(value, fact.values) for label, value in values.items()}
                yield source.at({**fact.values, **values})
        elif isinstance(fact, Part) or (isinstance(fact, Routine) and not self._gets_line(fact)):
            yield from (leaf for use in fact.uses for leaf in self._leaves(use))
        else:
            yield fact

    def _gets_line(self, routine: Routine) -> bool:
        is_about_numbers = (
            not routine.uses and not routine.statement.names and not symbols_of(routine.statement)
        )
        return (
            self._is_explicit
            and not is_about_numbers
            and not any(use.statement == routine.statement for use in routine.uses)
        )

    def _citation(self, use: Fact, source: Cited, letters: Mapping[str, str]) -> str:
        given = [
            f"{self._text(e.args[0], (own := self._lettering.extended(letters, e)))} := {self._text(e.args[1], own)}"
            for e in source.formulas
        ]
        if isinstance(use, Instance) and (self._is_explicit or source.is_lemma or _is_hard_to_guess(source)):
            if "(" not in source.title and all(
                value.names <= letters.keys() for value in use.values.values()
            ):
                given += [
                    f"{label[1:].partition(':')[0]} := {self._text(v, letters)}"
                    for label, v in use.values.items()
                ]
        return f"{source.title}({', '.join(given)})" if given else source.title

    def _definitions(self, terms: Sequence[Term]) -> list[str]:
        """Those that the search had written out, and that these terms reach."""
        restored = self._view.names.restored
        tidied = [self._tidier.tidied(term) for term in terms]
        symbols, titles = frozenset[str]().union(*map(symbols_of, tidied)), []
        for _ in range(2):
            for definition in self._view.definitions:
                if conjuncts(definition.statement)[0].args[0].label in symbols:
                    symbols |= symbols_of(restored(definition.statement))
                    titles.append(definition.title)
        return titles

    def _text(self, term: Term, letters: Mapping[str, str], bound: dict[str, str] | None = None) -> str:
        return self._lettering.text(self._tidier.tidied(term), letters, bound)


def _uses(fact: Fact) -> tuple[Fact, ...]:
    return fact.uses if isinstance(fact, Step) else (fact,)


def _single_step(fact: Fact) -> Fact:
    while isinstance(fact, Block) and fact.word == "suppose" and type(fact.conclusion) is Step:
        if not all(isinstance(use, Cited | Given | Instance | Routine) for use in fact.conclusion.uses):
            break
        return Step(fact.statement, fact.conclusion.uses)
    return fact


def _is_restated(fact: Fact, use: Fact) -> bool:
    """Whether the two say the same, but for a condition that was not needed."""
    return use.statement in (fact.statement, guarded(fact.statement)[1])


def _is_hard_to_guess(fact: Cited) -> bool:
    """Whether it has real variables that no one symbol of it pins down."""
    reals = {label for label in fact.variables if variable_sort(label) == REAL}
    return bool(reals) and not any(
        part.op == "apply" and reals <= part.names for part in subterms(fact.statement)
    )


def _remarked(line: str, fact: Fact) -> str:
    remark = fact.remark if isinstance(fact, Step | Calculation) else ""
    return f"{line}  # {remark}" if remark else line


def _bracketed(text: str) -> str:
    """A line that began with a minus sign would be read as the rest of the line before."""
    return f"({text})" if text.startswith("-") else text
