"""Pieces of programs that are no part of a formula, each with what to write instead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from symbolic.errors import InputError
from symbolic.language.operators import FUNCTIONS
from symbolic.language.pasted import Pasted

DRAW_HINT = "Give the chance of copying, or end with a test such as random() < p that passes when she copies."
NUMBER_AS_CONDITION = (
    "If it is a payoff t that is only ever 0 or 1, write t*(first case) + (1 - t)*(second case). "
    "Otherwise compare it with something, as in y > x. For a number that is not 0, write t != 0."
)
_SEVERAL = (
    "A rule samples at random, and knows no neighbourhood. For the best of a random sample, "
    "check imitate-the-best --samples 2. For one random neighbour, leave this line out."
)
_OWN_FUNCTION = "If it is a function of your own, write out what it returns."
_CASES = 'Write the cases in one expression, as in "y - x if y > x else 0".'
_DRAW = r"(?:\w+[.:]+)*(?i:\w*rand\w*|runif|uniform|nextDouble|nextFloat|rnorm|normal|gauss)"

# In each pattern the first group is the place.
_DRAWS = {
    rf"(?<![\w.])({_DRAW}(?=\s*\()|random-float|random(?= +[0-9])|RAND_MAX)": (
        "a formula cannot draw such a random number",
        f"Write random() for a number that is uniform between 0 and 1. {DRAW_HINT}",
    ),
}
_NEVER_READ = {
    r"^\s*[\w.$]+\s*(<-)": (
        "in R this is an assignment",
        "Give only what follows it. To compare with a negative number, put a space after <.",
    ),
    r"(\(\s*(?:int|long)\s*\))\s*[\w(]": (
        "this cast drops the fractional part",
        "Write floor(t), or sign(t)*floor(abs(t)) if t can be negative.",
    ),
    r"(?<![\w.])(0[xXbo][0-9a-fA-F]+|[0-9.]+[fdD](?:-?[0-9]+))\b": (
        "this could be one number or a product",
        "Write a number in decimals, as in 16 or 1e-3, and a product with *.",
    ),
}
_UNREADABLE = {
    r"^\s*(?:const +|final +)?(int|long|auto) +\w+ *[=;,]": (
        "this variable holds a whole number",
        "Declare it as a double, and write floor(t) wherever the code drops a fractional part.",
    ),
    r"(#endif)": ("the compiler skips some of these lines", "Give only the lines that are compiled."),
    r"^\s*(for|foreach|while)\b": ("a rule has no loop", f"Give the lines inside it. {_SEVERAL}"),
    r"(\bmax\([^()]*\bkey\s*=|\bargmax\b|\bwhich\.max\b|max-one-of|with-max)": (
        "this picks the best of several",
        _SEVERAL,
    ),
    r"^\s*(lambda\s+\w[\w\s,]*:|def\b|function\b|@\(|to-report\b|\([\w\s,]*\)\s*[-=]>)": (
        "this defines a function",
        "Give only the expression that it returns, or the lines from the payoffs to the random test. "
        "A call of a function of your own must be replaced by what it returns. "
        "Name the payoffs with --own and --other.",
    ),
    r"(ifelse-value|\belif\b|\belseif\b|\bthen\b)": ("this conditional cannot be read", _CASES),
    r"^\s*(if(?:else)?)\b(?:[^(]|.*[{:;]|(?!.*\belse\b))": (
        "this conditional cannot be read",
        f"If the block is the copying itself, give its condition alone. {_CASES}",
    ),
    r"^\s*(\"[^\"]*\"|'[^']*')\s*$": ("this is text", "Leave out the statements that only keep records."),
    r"\b(list)\s": ("this list cannot be read", "Put commas between the arguments, as in max(0, y - x)."),
    r"(\[[^\],]{0,80}[\w)] +[\w(][^\],]{0,80}\])\s*\)": (
        "this list has no commas",
        "Write it as in max([0, y - x]).",
    ),
    r"\b(?:max|min)\(\s*(c\(|\((?=[^()]*,))": (
        "this list cannot be read",
        "Give the arguments themselves, as in max(0, y - x).",
    ),
    rf"\)(\.(?:{'|'.join(FUNCTIONS)}|pow|sigmoid|clamp))\(": (
        "a method cannot be read",
        "Put the function first: write exp(t) for t.exp().",
    ),
    r"[(,]\s*([a-z][\w.]+\s*=)(?!=)": (
        "an argument cannot be given by name",
        "Give each in its place, as in clip(t, low, high) and pnorm(t, mean, sd).",
    ),
    r"(?<![\w.])(_\w+)\(": ("unknown function", _OWN_FUNCTION),
    r"(%/%)": ("there is no such operator", "Write floor(a/b)."),
    r"[0-9](%)(?!\s*[\w(%])": ("there are no percentages", "Write 0.05 for 5%."),
    r"(%%?|\bmod\b)": (
        "this is a remainder or a comment",
        "Write a - b*floor(a/b) for a remainder, and leave out a comment.",
    ),
    r"\b(?i:exp|max|min|abs|log|sqrt|tanh)(\[)": (
        "a function takes round brackets",
        "Write exp(t), not exp[t].",
    ),
}
_INSTEAD = {
    "round rint nearbyint": "Languages round halves differently. To round them up, write floor(t + 1/2).",
    "int trunc fix": "Write floor(t), or sign(t)*floor(abs(t)) if t can be negative.",
    "arange eye one_hot onehot": (
        "A reinforcement rule gives the new chance of the action played alone. "
        "Write 1 in place of a vector that marks that action."
    ),
    "mod fmod rem remainder": "Write a - b*floor(a/b).",
    "sum mean average len length size count std var median softmax": (
        "A rule sees only its own payoff and those that it samples. Write this out in them, "
        "or put a parameter in its place if it is constant."
    ),
}


def refuse_draws(pasted: Pasted) -> None:
    """Any but a single uniform one."""
    if error := _recognised(_DRAWS, pasted, pasted.uncommented):
        raise error
    for start in pasted.draws[1:]:
        hint = "Give a chance of acting at random with --mutation, and multiply other chances."
        raise pasted.error("this is a second random number", (start, start + len("rand")), hint)


def refuse_misreadings(pasted: Pasted) -> None:
    """What the grammar would accept, and take for something else."""
    if error := _recognised(_NEVER_READ, pasted, pasted.text):
        raise error


@contextmanager
def explaining(pasted: Pasted) -> Iterator[None]:
    """An error of syntax gives way to one that names the construct, if that is a known one."""
    try:
        yield
    except InputError as error:
        raise _recognised(_UNREADABLE, pasted, pasted.uncommented) or error from None


def _recognised(table: dict[str, tuple[str, str]], pasted: Pasted, text: str) -> InputError | None:
    for pattern, (cause, hint) in table.items():
        if found := re.search(pattern, text):
            return pasted.error(cause, found.span(1), hint)
    return None


def for_unknown_function(word: str, typed: str, is_lookup: bool) -> str:
    """`typed` is the whole call. `is_lookup` says that its arguments are bare names, as in payoff(i)."""
    for words, hint in _INSTEAD.items():
        if word.lower() in words.split():
            return hint
    if near := get_close_matches(word.lower(), FUNCTIONS, n=1, cutoff=0.8):
        return f"Did you mean {near[0]}?"
    if is_lookup:
        return f"{_OWN_FUNCTION} {for_unknown_name(typed)}"
    return f"{_OWN_FUNCTION} For a product write {word}*(...). The functions are {', '.join(FUNCTIONS)}."


def for_unknown_name(typed: str) -> str:
    if re.search(r"(?i)\.(py|jl|java|cpp|js|nlogo|txt|csv)$", typed):
        return "If it is a file, paste the lines that give the chance. check --from takes a list of rules."
    quote = '"' if "'" in typed else "'"
    return (
        f"If it is a payoff, declare it with --own {quote}{typed}{quote} or --other {quote}{typed}{quote}. "
        "If it is a uniform random number, write random(). "
        "If it is a degree, declare both with --degrees OWN,OTHER. "
        f"If it is a constant, write a plain name in its place, or add --set {quote}{typed}=VALUE{quote}."
    )
