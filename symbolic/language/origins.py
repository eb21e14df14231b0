"""The languages from which a formula may have been pasted, told by its spelling."""

from __future__ import annotations

import re
from enum import Flag, auto
from functools import reduce
from operator import and_, or_


class Origin(Flag):
    MATHEMATICS = auto()
    PYTHON = auto()
    NUMPY = auto()
    R = auto()
    C = auto()
    JAVA = auto()
    JAVASCRIPT = auto()
    JULIA = auto()
    MATLAB = auto()
    NETLOGO = auto()
    SPREADSHEET = auto()

    def __str__(self) -> str:
        *others, last = (_TITLES[origin] for origin in self)
        return f"{', '.join(others)} or {last}" if others else last


MATHEMATICS, PYTHON, NUMPY, R, C, JAVA, JAVASCRIPT, JULIA, MATLAB, NETLOGO, SPREADSHEET = Origin
C_FAMILY = C | JAVA | JAVASCRIPT

_NAMES = "mathematics,Python,NumPy,R,C,Java,JavaScript,Julia,MATLAB,NetLogo,a spreadsheet"
_TITLES = dict(zip(Origin, _NAMES.split(","), strict=True))

NETLOGO_ALONE = r"\]\s+of\s|ifelse-value|random-float"
_SIGNS = {
    r"\^": ~(PYTHON | NUMPY | C | JAVA),
    r"\*\*": MATHEMATICS | PYTHON | NUMPY | R | JAVASCRIPT,
    r"\b(math|self)\.|[\w)\]](?<!else)(?<!return)[ \t]*\bif\b|\b(True|False)\b": PYTHON,
    r"\b(np|numpy|jnp|scipy|stats)\.|\bwhere\(": NUMPY,
    r"\w\$[a-z]|\b(pmax|pmin|pnorm|plogis)\(|<-\s|(^|[(,=]|else)\s*if\s*\(": R,
    r"\bifelse\(": R | JULIA,
    r"\bstd::|(?<![.\w])((fmax|fmin|fabs)f?|expf|logf|powf|sqrtf|tanhf)\(|\bM_(PI|E)\b|\w->\w": C,
    r"(?<!random-)\b(double|float)(\s*\)|\s+\w)": C | JAVA,
    r"\bMathf?\.|\bthis\.": JAVA | JAVASCRIPT,
    r"/\*|\.get[A-Z]": C_FAMILY,
    r"\?[^?:]*:": C_FAMILY | JULIA,
    r";": C_FAMILY | JULIA | MATLAB,
    r"&&|\|\|": C_FAMILY | JULIA | MATLAB | R,
    r"!(?!=)": C_FAMILY | JULIA | R,
    r"[=!]==": JAVASCRIPT | JULIA,
    r"[a-z]\.\(|ℯ": JULIA,
    r"([A-Za-z]\w{0,40}|[)\]\s])\.[*/]|\.\^": JULIA | MATLAB,
    r"~=|\bnormcdf\(": MATLAB,
    r"\blist\s+(?!if\b|else\b)[\w(]|^\s*(let|set|report)\s+[\w-]+\s+[^=\s]": NETLOGO,
    r"\b(MAX|MIN)\(": SPREADSHEET | C,
    r"^\s*=|<>|\$[0-9]": SPREADSHEET,
    r"\b(IF|AND|OR|NOT|ABS|EXP|LN|LOG10|SQRT|POWER|SIGN|TANH|ATAN|SIN|COS|PI)\(": SPREADSHEET,
}
"""For each spelling, where it is at home."""


def origins(text: str, *known: Origin) -> Origin:
    """Where all of the text is at home. If that is nowhere, then every language that it borrows from."""
    if re.search(NETLOGO_ALONE, text):
        return NETLOGO
    homes = [*known, *(home for sign, home in _SIGNS.items() if re.search(sign, text))]
    common = reduce(and_, homes, ~Origin(0))
    if MATHEMATICS in common:
        return MATHEMATICS
    return common or reduce(or_, (home for home in homes if MATHEMATICS not in home))
