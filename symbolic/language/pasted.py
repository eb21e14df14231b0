"""A line of somebody's program, made ready for the grammar.

What only wraps the formula is blanked out, and each name that the grammar could not read is masked by a
plain one. No character moves, so an error still points into the text as it was typed.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from copy import copy

from symbolic.errors import InputError, Place
from symbolic.language.actions import NEXT_ACTION, OTHER_ACTION, OWN_ACTION, whose_action
from symbolic.language.origins import (
    C_FAMILY,
    JAVA,
    MATHEMATICS,
    MATLAB,
    NETLOGO,
    NETLOGO_ALONE,
    NUMPY,
    PYTHON,
    C,
    R,
    origins,
)
from symbolic.language.spellings import LIBRARY_PREFIXES, function_named

_WORD = r"[^\W\d]\w*"
_SUBSCRIPT = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_CELL = r"\$?[A-Z]{1,3}\$[0-9]+|\$[A-Z]{1,3}[0-9]+"
_ON_THE_WAY = r"\([\w, ]+\)(?=(?:\.|->)[^\W\d])"
"""The arguments in `graph.neighbours(i).size()`."""
_PATH = rf"{_WORD}(?:(?:\.|\$|->){_WORD}|{_SUBSCRIPT}|\(\)|{_ON_THE_WAY})+|_\w+|{_CELL}"
_HYPHENATED = r"[A-Za-z]\w*(?:-\w+)+"
_NETLOGO_NAME = rf"\[\s*[\w-]+\s*\]\s+of\s+[\w-]+|{_HYPHENATED}"
_LITERAL = r"(?<![\w.])(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_DECORATION = (
    r"\(\s*(?:double|float)\s*\)|\.(?=[-+*/^<>=!(&|])|(?<=[=!]=)=|(?:\\|\.\.\.)\r?\n|;\s*$"
    r"|\bstatic_cast<(?:double|float)>|,(?=[ \t\r]*\n\s*\))"
    r"|\b(?:long +)?(?:double|float) +\w+(?: *, *\w+)* *;"
)
"""A cast to a real number, the dot of an elementwise operation, the end of === or of a line, the comma after
the last of several lines of arguments, or a declaration that gives no value."""
_COMMENT = (
    r"(?s:/\*.*?\*/)|#(?!endif\b).*|;;(?! *\w+ *[-+*/]?=).*"
    r"|//(?=\s*[^\W\d]+[ ,:]+[^\W\d]).*|(?<=;)[ \t]*//.*"
)
_TWO_WORDS = (
    r" *(?!(?:let|set|if|ifelse|report|min|max|abs|exp)\b)[^\W\d]+ +(?!(?:if|else|and|or|not|in|is)\b)[^\W\d]"
)
_IDEOGRAPH = r"[\u3040-\u9fff]"
"""Chinese and Japanese put no spaces between words."""
_MATLAB_COMMENT = rf"(?<!\S)%+(?={_TWO_WORDS}| *{_IDEOGRAPH}).*|(?<=;)[ \t]*%.*"
_NETLOGO_COMMENT = rf"(?m)(?:^[ \t]*|(?<=\[) *);.*|;(?={_TWO_WORDS}).*"
"""In code on a single line, another semicolon may have been typed to separate two statements."""
_UNIT = r"0(?:\.0*)?, *1(?:\.0*)?"
_REAL = r"\((?:double|float)\) *"
_REAL_MAX = (
    rf"{_REAL}(?:RAND_MAX|\(RAND_MAX\))"
    rf"|\( *(?:{_REAL}RAND_MAX(?: *\+ *1)?|(?:{_REAL})?RAND_MAX *\+ *1\.0?) *\)"
)
_GENERATOR = r"(?:[\w.]*(?:rng|RNG)|abmrng\(\w+\))"
_UNIFORM = (
    rf"(?<![\w.])(?:\w+(?:\.|::))*(?:(?:random|uniform|nextDouble|nextFloat|next_f32|next_f64|drand48|RAND)\((?:{_UNIT})?\)"
    rf"|np\.random\.random\(1\)|unifrnd\({_UNIT}\)|runif\(1(?:, *{_UNIT})?\)"
    rf"|(?:{_REAL})?rand\(\) */ *(?:{_REAL_MAX})"
    rf"|(?:{_REAL}rand\(\)|\({_REAL}rand\(\)\)) */ *(?:{_REAL_MAX}|RAND_MAX)"
    rf"|nextDouble\((?:true|false), *(?:true|false)\)|(?:rand|gsl_rng_uniform)\({_GENERATOR}\)"
    r"|rand\((?:1|Float64|(?!0|Bool|U?Int)\w+, *1)?\)(?! *% *[0-9])"
    r"|rand(?=\s*<)|(?<=[=>] )rand\b(?!\()|random-float +1(?:\.0*)?(?![\w.]))"
)
_BRACKET = re.compile(r"([(\[{])|[)\]}]")
DRAW = "random()"
"""The name of a random number between 0 and 1, however it was spelled."""


def is_name(spelling: str) -> bool:
    """Whether it is one variable, attribute, element or getter in some language."""
    outline = re.sub(rf"{_SUBSCRIPT}|\((?:[^()]|\([^()]*\))*\)", "_", spelling)
    return bool(re.fullmatch(r"(?![0-9.-])(?:[\w.$@-]|->|::|\s+of\s+)+(?<![.-])", outline))


class Pasted:
    def __init__(self, whole: Place, declared: Mapping[str, str], with_actions: bool = False) -> None:
        """`with_actions` reads names such as `other.strategy` as the two individuals' actions."""
        self._whole, self.declared = whole, declared
        self.typed = self.text = whole.text[whole.start : whole.end]
        self.names: dict[int, str] = {}
        """The spelling of each masked name, by where it starts."""
        self.origin, self.span = MATHEMATICS, (0, len(self.text))
        self._drop_comments()
        self.text = re.sub(r"\b(Math)(\s+)\.", r"\2\1.", self.text)
        for found in re.finditer(_UNIFORM, self.text):
            if found[0] != "rand()" or self.origin not in C | JAVA:  # where it is a whole number
                self._mask(found.span(), DRAW)
        self.uncommented = self.text
        self._mask_declared()
        if with_actions:
            self._mask_actions()
        self._mask_names()

    @property
    def has_actions(self) -> bool:
        return not {OWN_ACTION, NEXT_ACTION, OTHER_ACTION}.isdisjoint(self.names.values())

    @property
    def chooses(self) -> bool:
        """Whether it works out her next action, and not the chance of copying."""
        return OTHER_ACTION in self.names.values()

    def unwrap(self) -> None:
        """Leave out what does not bear on the values, as in `(double) 0.5f*y;`."""
        if self.origin != NETLOGO and self.origin & (MATHEMATICS | NETLOGO):
            self._refuse_hyphens()
        for found in re.finditer(rf"({_DECORATION})|{_LITERAL}", self.text):
            if found[1]:
                self._overwrite(found.span())
        self._drop_suffixes()
        for found in re.finditer(r"if\s*\(", self.text):  # a condition may run over several lines
            start, stop = found.end(), self.closing(found.end() - 1) or found.end()
            self.text = self.text[:start] + re.sub(r"\s", " ", self.text[start:stop]) + self.text[stop:]

    def closing(self, opening: int) -> int | None:
        """Where the bracket at `opening` is closed."""
        depth = 0
        for found in _BRACKET.finditer(self.text, opening):
            depth += 1 if found[1] else -1
            if not depth:
                return found.start()
        return None

    def only(self, start: int, end: int) -> Pasted:
        """A copy in which the rest is blank."""
        part, before = copy(self), " " * start
        part.span = start, end
        part.text, part.uncommented = before + self.text[start:end], before + self.uncommented[start:end]
        if self.origin == R:
            part.text = part.text.replace("{", "(").replace("}", ")")
        return part

    @property
    def draws(self) -> list[int]:
        """Where its random numbers start."""
        return [at for at, spelling in self.names.items() if spelling == DRAW and at in range(*self.span)]

    def error(self, cause: str, span: tuple[int, int], hint: str) -> InputError:
        whole = self._whole
        return InputError(cause, Place(whole.text, whole.start + span[0], whole.start + span[1]), hint)

    def _overwrite(self, span: tuple[int, int], filler: str = " ") -> None:
        self.text = self.text[: span[0]] + filler * (span[1] - span[0]) + self.text[span[1] :]

    def _drop_comments(self) -> None:
        hyphens = any(re.fullmatch(_HYPHENATED, word) for word in self.declared)
        known = [NETLOGO] if hyphens else []
        for found in re.finditer(_COMMENT, self.text):
            if not re.match(r"//\s*\w+ +(if|else|and|or)\b", found[0]):
                self._overwrite(found.span())
                known += [C_FAMILY] if found[0].lstrip().startswith("/") else []
        in_netlogo = re.search(NETLOGO_ALONE, self.text)
        in_its_style = ";.*" if "\n" in self.text.strip() else _NETLOGO_COMMENT
        for found in re.finditer(in_its_style if in_netlogo else _MATLAB_COMMENT, self.text):
            self._overwrite(found.span())
            known += [] if in_netlogo else [MATLAB]
        self.origin = origins(re.sub(r"//\s*[^\W\d]+\s*$", "", self.text), *known)
        for found in re.finditer(r"(?m)//\s+(?P<word>[^\W\d]{3,})\s*$", self.text):
            word = found["word"]
            if self.origin in C_FAMILY or self.text[: found.start()].rstrip().endswith(";"):
                self._overwrite(found.span())
            elif self.origin not in PYTHON | NUMPY and word not in self.declared:
                hint = f"If it is a comment, leave it out. To divide and round down, write floor(a/{word})."
                raise self.error("this could be a comment or a division", found.span(), hint)

    def _mask_declared(self) -> None:
        in_netlogo = self.origin == NETLOGO
        edge = r"\w.$-" if in_netlogo else r"\w.$"
        for spelling in sorted(self.declared, key=len, reverse=True):
            if not re.fullmatch(r"[^\W\d_]\w*", spelling):
                pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", spelling)))
                if not re.search(r"[\[(]", spelling):  # a - b is not the name a-b
                    pattern = re.escape(spelling)
                follows = r"[\w\[(]|(?:\.|\$|->)[^\W\d]" + ("|-" if in_netlogo else "")
                for found in re.finditer(rf"(?<![{edge}])(?<!->){pattern}(?!{follows})", self.text):
                    self._mask(found.span(), spelling)

    def _mask_actions(self) -> None:
        in_netlogo = self.origin == NETLOGO
        names = rf"{_NETLOGO_NAME}|{_WORD}" if in_netlogo else rf"(?:{_PATH}|{_WORD})(?:\([\w, ]+\))?"
        for found in re.finditer(rf"(?<![\w.$])(?:{names})", self.text):
            if action := whose_action(found[0], self.declared):
                self._mask(found.span(), action)

    def _mask_names(self) -> None:
        in_netlogo = self.origin == NETLOGO
        if in_netlogo:
            self._respell_netlogo()
        known = {"x", "y", *self.declared}
        others = f"{_NETLOGO_NAME}|{_PATH}" if in_netlogo else _PATH
        for found in re.finditer(rf"(?<![\w.$:])(?:{others})", self.text):
            stem = re.split(r"\W", found[0])[0]
            is_a_call = self.text.startswith("(", found.end()) or (function_named(stem) and "[" in found[0])
            if re.fullmatch(_HYPHENATED, found[0]) and known.issuperset(re.findall(_WORD, found[0])):
                raise self._one_name(found)
            if not (is_a_call or stem in LIBRARY_PREFIXES):
                self._mask(found.span(), self.typed[found.start() : found.end()])

    def _respell_netlogo(self) -> None:
        """`ifelse-value c [a] [b]` becomes `(c ? a : b)`, and `(list a b)` becomes `(a, b)`."""
        branch = r"(\[)(?:[^\[\]]|\[[\w-]+\](?=\s+of))*(\])(?!\s+of)"
        conditional = rf"(ifelse-value)(?:(?!ifelse-value).)*?{branch}\s*{branch}(?=\s*(?:[)\]]|$))"
        while found := re.search(conditional, self.text, re.DOTALL):
            self._overwrite(found.span(1))
            for group, sign in enumerate("(?: )", start=1):
                self._overwrite((found.start(group), found.start(group) + 1), sign)
        operand = r"[\w.-]+|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
        while found := re.search(rf"\((list)\s+(?:{operand})(\s)\s*(?:{operand})\s*\)", self.text):
            self._overwrite(found.span(1))
            self._overwrite(found.span(2), ",")

    def _mask(self, span: tuple[int, int], spelling: str) -> None:
        self.names[span[0]] = spelling
        self._overwrite(span, "q")

    def _refuse_hyphens(self) -> None:
        """NetLogo has no commas, sets each operator between spaces, and allows hyphens in names."""
        if re.search(r",|\S[*/+^]|[*/+^]\S", self.text) or not re.search(r" [-*/+^] ", self.text):
            return
        for found in re.finditer(rf"(?<![\w.]){_HYPHENATED}\b", self.text):
            parts = found[0].split("-")
            is_bracketed = self.text[max(found.start() - 1, 0) : found.end() + 1] == f"({found[0]})"
            words = [part for part in parts if len(part) > 1 and part.isalpha()]
            if set(words) - set(self.declared) and not (is_bracketed or {"x", "y"} & set(parts)):
                raise self._one_name(found)

    def _one_name(self, found: re.Match[str]) -> InputError:
        name, difference = found[0].replace("-", "_"), found[0].replace("-", " - ")
        hint = f"Write {name} for one name, or {difference} for a difference."
        return self.error("in NetLogo this is one name", found.span(), hint)

    def _drop_suffixes(self) -> None:
        for found in re.finditer(rf"({_LITERAL})([fFdDL]|(?i:l|ll|u|ul))(?!\w)", self.text):
            digits, suffix = found.groups()
            if self.origin in (C_FAMILY | R if suffix == "L" else C_FAMILY):
                self._overwrite(found.span(2), "." if suffix in "fFdD" and digits.isdigit() else " ")
            elif suffix in "fFdDL" or self.origin & (C | JAVA):
                hint = f"Write {digits} if it gives the number's type, or {digits}*{suffix} for a product."
                raise self.error("this could be a suffix or a name", found.span(2), hint)
