"""Text to terms. Nothing in the text is ever run."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files
from typing import TYPE_CHECKING

from symbolic.errors import InputError, Place
from symbolic.language import hints, limits
from symbolic.language.actions import whose_action
from symbolic.language.ambiguities import refuse_ambiguities
from symbolic.language.builder import Builder, Dialect
from symbolic.language.pasted import Pasted
from symbolic.language.programs import Lookup, Program
from symbolic.language.terms import Term

if TYPE_CHECKING:
    import lark

_LATEX_HINT = r"This looks like LaTeX. Use the plain spelling: y/2 for \frac{y}{2}, c*y^2 for c y^{2}."
_HINTS = {
    ",": "Write decimals with a point, as in 0.5. A comma only separates the arguments of a function.",
    ";": "Give one expression, with no comment after it. A comma separates the arguments of a function.",
    **dict.fromkeys(["<->", "->"], "Beside another arrow, <-> needs brackets: A -> (B <-> C)."),
    "|": "Write abs(y-x) for an absolute value.",
    "%": "There is no remainder or percentage in a formula. Write 0.05 for 5%.",
    ")": "This bracket closes nothing, or something is missing before it.",
    **dict.fromkeys("\\{}$", _LATEX_HINT),
}


def parse(
    source: str | Place,
    dialect: Dialect = "number",
    declared: Mapping[str, str] | None = None,
    chance: str | None = None,
) -> Term:
    """Read a formula: all of a string, or the stretch of a larger text that a `Place` marks.

    In a rule, or wherever names are `declared`, a name may be spelled as in a program: `pay[i]`, `self.w`.
    `declared` gives our name for each spelling. `chance` is the one variable that a rule may update.
    """
    whole = Place(source, 0, len(source)) if isinstance(source, str) else source
    limits.check_length(whole)
    if dialect == "rule":
        return _rule(whole, {"x": "x", "y": "y"} if declared is None else declared, chance)
    builder = Builder(whole, dialect, None if declared is None else Pasted(whole, declared))
    piece = builder.build(_syntax_tree(builder))
    if dialect == "proof":
        return builder.single(piece)
    return builder.as_condition(piece) if dialect == "condition" else builder.as_number(piece)


def _rule(whole: Place, declared: Mapping[str, str], chance: str | None) -> Term:
    errors: list[InputError] = []
    if (pasted := Pasted(whole, declared, with_actions=True)).chooses:
        try:
            return _program(whole, pasted, chance)
        except InputError as error:
            if not pasted.draws:  # otherwise what follows the random test need not be read
                raise
            errors.append(error)
    try:
        term = _program(whole, Pasted(whole, declared) if pasted.has_actions else pasted, chance)
    except InputError as error:
        raise min(
            [error, *errors], key=lambda fault: fault.place.start if fault.place else whole.end
        ) from None
    for word in term.names:
        if whose_action(word, declared):
            hint = "Write i for her own action and j for the sampled one. Give a constant another name."
            raise InputError(f"{word} looks like an action", whole, hint)
    return term


def _program(whole: Place, pasted: Pasted, chance: str | None) -> Term:
    pasted.unwrap()
    hints.refuse_draws(pasted)
    return Program(pasted, partial(_expression, whole), chance).result()


def _expression(whole: Place, pasted: Pasted, lookup: Lookup) -> Term:
    hints.refuse_misreadings(pasted)
    builder = Builder(whole, "rule", pasted, lookup)
    with hints.explaining(pasted):
        tree = _syntax_tree(builder)
    refuse_ambiguities(tree, pasted)
    with hints.explaining(pasted):
        return builder.single(builder.build(tree))


@cache
def _lark() -> lark.Lark:
    import lark

    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer="basic")


def _syntax_tree(builder: Builder) -> lark.ParseTree:
    from lark import UnexpectedCharacters, UnexpectedToken

    whole, text = builder.whole, builder.text
    if not text.strip():
        raise InputError("the formula is empty", whole if whole.file else None)
    try:
        return _lark().parse(text)
    except UnexpectedCharacters as error:
        found, start = error.char, error.pos_in_stream or 0
    except UnexpectedToken as error:
        if error.token.type == "$END":
            end = len(text.rstrip())
            hint = 'A closing ")" is missing.' if text.count("(") > text.count(")") else ""
            hint = hint or ('An "if" needs its "else".' if "_ELSE" in error.accepts else "")
            raise InputError("the formula stops short", builder.place(end, end + 1), hint) from None
        found, start = str(error.token), error.token.start_pos or 0
    hint = _HINTS.get(
        found, "A formula has numbers, names, + - * / ^, functions such as max, and conditionals."
    )
    raise InputError(f"unexpected {found[:20]!r}", builder.place(start, start + len(found)), hint)
