"""Pasted statements, as a tree: assignments, blocks under an `if`, and what is returned.

A block on lines of its own is known by its indentation. Its braces or its `end` must agree with that.
NetLogo's blocks, and one that starts on the line of its `if`, are known by their brackets.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbolic.language.copying import require_copying
from symbolic.language.hints import DRAW_HINT
from symbolic.language.origins import NETLOGO
from symbolic.language.pasted import Pasted
from symbolic.language.spellings import function_named

_ASSIGNMENT = re.compile(
    r"\s*(?:let|set)\s+(?P<set>[\w-]+)\s+(?=[^=\s])"
    r"|\s*(?:(?:final|const|let|var|long +double|double|float|bool|boolean)\s+"
    r"|auto\s+(?!\w+ *=[-+*/ 0-9()]+;))*"
    r"(?P<target>[^\W\d][\w.$]*)(?:\([\w, +-]*\)|:\s*float)?\s*(?:(?P<operator>[-+*/]?)=(?!=)|<-\s)"
)
_HOLDER = re.compile(r"(?:([\w.]+) *(?:=|<-)|\b(?:let|set) +([\w-]+) )[ (]*$")
_RESULT = re.compile(r"\s*(?:return\b|report\s+(?!if\b)(?=[\w(])|=)")
_END = re.compile(r";|(?<=[\w)\]}.])[ \t\r]*\n(?=\s*(?!(?:else|and|or)\b)[\w(\[$])|([(\[{])|([)\]}])")
"""Of a statement, unless it is within brackets."""
_INLINE = (
    r"(?=[ \t]*(?:return\b|(?:set|let|report)\s|[^\W\d][\w.$]*(?:\([\w, ]*\))? *(?:[-+*/]?=(?!=)|<-\s)))"
)
"""A statement follows on the same line."""
_OPENING = (
    rf"(?P<opening>:|\s*[{{\[]|\bthen|)(?:[ \t\r]*$|(?P<inline>(?:(?<=[:{{\[)])|(?<=else)\b){_INLINE}))"
)
_CONDITION = r"\b(?P<condition>(?:(?!\belse\b)[^\s{]|[^\S\n]++)*?)"
_IF = re.compile(rf"(?m)\s*(?P<word>if|ifelse(?= )){_CONDITION}{_OPENING}")
_ELSE = re.compile(rf"(?m)\s*(?P<word>(?:elif|else ?if){_CONDITION}|else){_OPENING}")
_NETLOGO_ELSE = re.compile(r"\s*(?P<word>(?P<condition>)(?P<opening>\[))")
_CLOSING = re.compile(r"\s*(\}|\]|end\b|$)")

_LAYOUT = 'Indent each block evenly, or write the cases in one expression, as in "y - x if y > x else 0".'


@dataclass(frozen=True, eq=False)
class PastedStatement:
    """With no target, it gives the result."""

    expression: Pasted
    """The whole text, with all else blanked out."""
    target: str | None = None
    target_span: tuple[int, int] = (0, 0)
    operator: str = ""
    """That of an assignment such as +=."""
    is_random_test: bool = False


@dataclass(frozen=True)
class Branching:
    condition: Pasted
    then: Sequence[PastedStatement | Branching]
    otherwise: Sequence[PastedStatement | Branching]


def statements(pasted: Pasted, start: int, end: int) -> Iterator[PastedStatement | Branching]:
    text = pasted.text[:end]
    while True:
        header = _IF.match(text, start)
        assignment = _ASSIGNMENT.match(text, start)
        if header and header["word"] == "ifelse" and not header["opening"].endswith("["):
            header = None  # it is the function
        if (
            header
            and not pasted.chooses
            and _is_random(test := pasted.only(*header.span("condition")), pasted)
        ):
            require_copying(pasted, header.end())
            if header["word"] == "ifelse":
                raise pasted.error("this random test has two outcomes", header.span("word"), DRAW_HINT)
            yield PastedStatement(test, is_random_test=True)
            return
        if header and text[header.end() :].strip():
            branching, start = _branching(pasted, header, end)
            yield branching
        elif assignment and not function_named(assignment["target"] or ""):
            group = "set" if assignment["set"] else "target"
            target = pasted.names.get(assignment.start(group), assignment[group])
            stop, start = _end_of_statement(text, assignment.end())
            expression = pasted.only(assignment.end(), stop)
            yield PastedStatement(expression, target, assignment.span(group), assignment["operator"] or "")
        else:
            result = _RESULT.match(text, start)
            expression = pasted.only(result.end() if result else start, len(text.rstrip("; \t\r\n")))
            yield PastedStatement(expression, is_random_test=_is_random(expression, pasted))
            return
        if not text[start:].strip():
            return


def _is_random(expression: Pasted, whole: Pasted) -> bool:
    """Whether it draws a random number, or uses a variable that has just been given one."""
    start, end = expression.span
    holders = (_HOLDER.search(whole.typed[:at][-80:]) for at in whole.draws if at < start)
    words = re.findall(r"\w[\w.-]*" if whole.origin == NETLOGO else r"[\w.]+", whole.typed[start:end])
    return bool(expression.draws) or any(holder and (holder[1] or holder[2]) in words for holder in holders)


def _end_of_statement(text: str, start: int) -> tuple[int, int]:
    depth = 0
    for found in _END.finditer(text, start):
        if found[1] or found[2]:
            depth += 1 if found[1] else -1
        elif not depth:
            return found.span()
    return len(text), len(text)


def _branching(pasted: Pasted, header: re.Match[str], end: int) -> tuple[Branching, int]:
    """It comes with the place where the next statement starts."""
    then, after = _block(pasted, header, end)
    otherwise: list[PastedStatement | Branching] = []
    following = (_NETLOGO_ELSE if header["word"] == "ifelse" else _ELSE).match(pasted.text[:end], after)
    if following and following["condition"]:
        nested, after = _branching(pasted, following, end)
        otherwise = [nested]
    elif following:
        otherwise, after = _block(pasted, following, end)
    if re.fullmatch(r"\s*\(.*\)\s*", header["condition"]) and not re.search(r"\bend\b", pasted.text):
        is_bare, is_else_bare = (found and not found["opening"] for found in (header, following))
        dangles = following and _lacks_else(then)
        if (is_bare and (len(then) > 1 or dangles)) or (is_else_bare and len(otherwise) > 1):
            hint = "In C, Java and R the indentation does not count. Put each block in braces."
            raise pasted.error("it is not clear where this block ends", header.span("word"), hint)
    return Branching(pasted.only(*header.span("condition")), then, otherwise), after


def _lacks_else(block: Sequence[PastedStatement | Branching]) -> bool:
    """Whether it ends in an `if` to which a following `else` would belong."""
    last = block[-1]
    return isinstance(last, Branching) and (not last.otherwise or _lacks_else(last.otherwise))


def _block(pasted: Pasted, header: re.Match[str], end: int) -> tuple[list[PastedStatement | Branching], int]:
    text, start, opening = pasted.text[:end], header.end(), header["opening"].strip()
    is_inline = header.groupdict().get("inline") is not None
    if opening == "[" or (is_inline and opening == "{"):
        stop = min(pasted.closing(header.end("opening") - 1) or end, end)
        return list(statements(pasted, start, stop)), min(stop + 1, end)
    if is_inline:
        rest = re.match(r".*" if opening == ":" else r"(?:(?!\belse\b)[^;\n])*;?", text[start:])
        stop = start + (rest.end() if rest else 0)
        return list(statements(pasted, start, stop)), stop
    margin, stop, depths = _indentation(pasted.typed, header.start("word")), start, list[int]()
    is_first = not pasted.typed[: header.start("word")]  # whose indentation is lost in copying
    for line in re.finditer(r"\S.*", text[start:]):
        depth = _indentation(pasted.typed, start + line.start())
        if depth <= margin or (is_first and depths and depth < depths[0]):
            break
        stop = start + line.end()
        depths.append(depth)
    closing = _CLOSING.match(text, stop)
    is_closed = closing or opening == ":" or (not opening and (len(depths) == 1 or _ELSE.match(text, stop)))
    if not (depths and min(depths) == depths[0] and is_closed):
        raise pasted.error("it is not clear where this block ends", header.span("word"), _LAYOUT)
    return list(statements(pasted, start, stop)), closing.end() if closing and opening != ":" else stop


def _indentation(text: str, position: int) -> int:
    line = text[text.rfind("\n", 0, position) + 1 : position].expandtabs()
    return len(line) - len(line.lstrip())
