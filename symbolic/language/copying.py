"""What follows a pasted random test is not evaluated. It is refused if it shows that it is no copying."""

from __future__ import annotations

import re

from symbolic.language.actions import OTHER_ACTION, whose_action
from symbolic.language.pasted import Pasted

_JUMP = re.compile(r"\b(continue|pass|break|return|else|elif|elseif|if)\b")
_YES_OR_NO = re.compile(r"\s*return +[Tt]rue[\s;}]*(?:(?:else[\s:{]*)?return +[Ff]alse[\s;}]*)?")
_CHANGE = re.compile(
    r"(?:\bset +(?P<set>[\w-]+) |(?P<target>[^\s;{][^\n;={]{0,80}?) *(?:=|<-))(?P<value>[^\n;]*)"
)
_AT_RANDOM = re.compile(
    r"(?i)\b(?:(?:choices?|sample|rand\w*|integers|next_?int|gen_range)\s*\(|one-of|random )"
)
_NO_COPY = re.compile(r"\s*(?:[-!~]|not\b|[Ff]alse\b|[0-9.]+\s*(?:[-}\]]|$))")
"""A fixed value, or the opposite of something."""
_USUALLY_OWN = {"i", "self", "this", "me"}
_USUALLY_OTHER = {"j", "other", "neighbor", "neighbour", "partner"}
WHO_COPIES = (
    "A rule is the chance that the sampler copies. If this line is right, --own and --other "
    "may be the wrong way round. A process in which the sampled one copies is not covered."
)
_HINT = "End with the test that passes when she copies, and leave out what follows it."


def require_copying(pasted: Pasted, start: int) -> None:
    if _YES_OR_NO.fullmatch(pasted.text, start):
        return
    if jump := _JUMP.search(pasted.text, start):
        hint = f"{_HINT} If this test passes when she does not copy, write its opposite."
        raise pasted.error("this cannot be read after a random test", jump.span(), hint)
    if draw := _AT_RANDOM.search(pasted.uncommented, start):
        hint = f"Give a chance of acting at random with --mutation. {_HINT}"
        raise pasted.error("this is a random choice, not copying", draw.span(), hint)
    own, other = _owners(pasted)
    changes = [*_CHANGE.finditer(pasted.uncommented, start)]
    targets = [change["set"] or change["target"] for change in changes]
    for change, changed in zip(changes, targets, strict=True):
        target, value = _words(changed), _words(change["value"])
        action = whose_action(changed, pasted.declared)
        if action == OTHER_ACTION or (target & other and value & own and not value & other):
            raise pasted.error("here the sampled individual copies the sampler", change.span(), WHO_COPIES)
        is_flag = change["value"].strip(" }]") == "1" and (
            changed.endswith("+") or not (action or target & own)
        )
        is_no_copy = (value == target and changed in change["value"]) or _NO_COPY.match(change["value"])
        if (action and targets.count(changed) > 1) or (
            (action or len(changes) == 1) and is_no_copy and not is_flag
        ):
            hint = f"To give the chance of each next action, use --general. {_HINT}"
            raise pasted.error("this changes her action without copying", change.span(), hint)


def _owners(pasted: Pasted) -> tuple[set[str], set[str]]:
    """The words that stand for the sampler, and those for the sampled one, as `j` does in `pay[j]`."""
    spellings = {ours: spelling for spelling, ours in pasted.declared.items() if spelling != ours}
    own, other = (_words(spellings.get(payoff, "")) for payoff in "xy")
    other = (other | _USUALLY_OTHER) - own
    return (own | _USUALLY_OWN) - other, other


def _words(code: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", code)) - {"not"}
