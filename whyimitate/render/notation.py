"""The symbols of the shipped proofs, the derivations and the ledger, as Schlag (1998) prints them."""

from __future__ import annotations

from symbolic.language.latex import Notation
from symbolic.language.terms import Term
from whyimitate.render.document import Math, math

PAPER: Notation = {
    "EIP": r"\mathit{EIP}_F(s)",
    "EIP2": r"\mathit{EIP}",
    "F": "F(#1, #2, #3, #4)_{#5}",
    "Fbar": "F_{#1#2}^{#3}",
    "Hbar": "H_{#1#2#3}",
    "P": "P_{#1}(#2)",
    "Pr": r"\Pr(#1 \rightsquigarrow #2)",
    "R": "R_{#1#2#3}",
    "S": "S_{#1}",
    "T": "T_{#1}",
    "Var": r"\mathrm{Var}(\pi)",
    "W": "W_{#1#2}",
    "average": r"\bar{\pi}(s)",
    "entrant": r"E_{F,s}\,\pi'",
    "fbar": "f_{#1#2#3}",
    "next_average": r"E_F\,\bar{\pi}'(s)",
    "next_p": "p'_{#1}",
    "next_share": "p'_{#1}",
    "p": "p_{#1}",
    "pair_rate": "s(#1)",
    "pi": r"\pi_{#1}",
    "share": "p_{#1}",
    "sigma": r"\sigma_{#1#2}",
    "triple_rate": "t(#1)",
    "val": "#1",
}


def in_print(term: Term) -> Math:
    return math(term, PAPER, proof=True)
