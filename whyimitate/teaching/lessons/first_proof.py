from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbolic.language.text import to_text
from symbolic.proofs.outcome import Claim
from whyimitate.api.proofs import check_proof
from whyimitate.render.document import Block, Code, Heading, Items, Table, Verbatim
from whyimitate.render.sentences import require, say, weighted, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.working import SECONDS, exact, rational, table, worked

_FILE = "mine.proof"
_SETTING = """\
index i, j: Arm
symbol share(Arm), pay(Arm): Real
assume nonnegative: share(i) >= 0
assume total: sum(i: share(i)) = 1

define mean := sum(i: share(i)*pay(i))
define lead(i) := pay(i) - mean
define next(i) := share(i)*(1 + lead(i))
"""
_TOTAL = """\
claim still_total: sum(i: next(i)) = 1
    sum(i: next(i))
  = sum(i: share(i)*(1 + lead(i)))
      by next
  = sum(i: share(i))*(1 - mean) + mean
      by lead, mean
  = 1
      by total
"""
_SIGN = "claim still_nonnegative: next(i) >= 0\n"
_BOUNDED = "assume bounded: 0 <= pay(i) <= 1\n"
_RISES = """\
claim rises: sum(i: next(i)*pay(i)) >= mean
    sum(i: next(i)*pay(i))
  = mean + sum(i: share(i)*lead(i)^2)
      by next, lead, mean, total
  >= mean
      by nonnegative
"""


def _checked(claims: str, status: str, *, no_search: bool = True) -> Claim:
    """What the student will be told of the file's last claim."""
    proof = check_proof(f"{_SETTING}\n{claims}", _FILE, timeout=SECONDS, no_search=no_search)
    *_, claim = proof.report.claims.values()
    require(claim.status == status, f"{claim.name} is {status}")
    return claim


def _write(_: Sources) -> Iterator[Block]:
    yield Heading("From one case to all")
    shares, pays = (Fraction(1, 2), Fraction(1, 2)), (Fraction(1, 4), Fraction(1, 3))
    one_round, later = _round(shares, pays)
    require(sum(later) == 1, "the shares add up")
    yield say("Here is one round of the replicator dynamic (21), on the two fishing grounds.")
    yield one_round
    yield say(
        "The new shares add up to 1. Do they always? No table can show that, since there may be any number "
        "of arms. In this lesson you prove it, and a program checks your proof."
    )

    yield Heading("Say what you are talking about")
    yield say(f"Open a text editor, and save these lines as `{_FILE}`.")
    yield Verbatim(_SETTING)
    yield Items(
        [
            words(
                "`index` says that `i` and `j` range over the arms: finitely many, but we do not say how "
                "many."
            ),
            words("`symbol` names what is unknown. Each arm has a share and an expected payoff."),
            words(
                "`assume` says all that is known of them. Each assumption has a name, and holds for every "
                "`i`."
            ),
            words(
                "`define` gives a name to a formula. `next` is equation (21), for payoffs with a range of 1."
            ),
        ]
    )
    yield from _a_proof()
    yield from _a_false_claim()


def _round(shares: Sequence[Fraction], pays: Sequence[Fraction]) -> tuple[Table, list[Fraction]]:
    mean = exact(weighted(zip(shares, pays, strict=True)))
    later = [share + share * (pay - mean) for share, pay in zip(shares, pays, strict=True)]
    rows = [(arm, *row) for arm, row in enumerate(zip(shares, pays, later, strict=True), start=1)]
    return table(["arm", "share", "payoff", "next share"], rows), later


def _a_proof() -> Iterator[Block]:
    yield Heading("Write the proof")
    _checked(_TOTAL, "proved")
    yield say(
        "Add a claim. Under it, go from its left side to its right, as you would on paper. After `by`, name "
        "the facts that the step uses. Multiplying out and splitting a sum need no reason."
    )
    yield Verbatim(_TOTAL)
    yield say(
        f"Now run `whyimitate verify {_FILE}` in a terminal. It answers `still_total: proved`. That covers "
        "every number of arms, and all shares and payoffs that meet your assumptions."
    )

    yield Heading("Get a step wrong")
    failure = _checked(_TOTAL.replace("by total", "by nonnegative"), "bounded").failure
    assert failure
    assert failure.leftover
    yield say(
        "In the last line, cite `nonnegative` in place of `total`, and run it again. The checker points at "
        "that step, and shows what is left when it takes one side from the other:"
    )
    yield Verbatim(to_text(failure.leftover, proof=True))
    yield say(
        "Ask what would make that 0, and you have found the missing fact. The verdict is now `bounded`: the "
        "claim has no proof, and no small counterexample either. A failed proof refutes nothing. Put "
        "`total` back."
    )


def _a_false_claim() -> Iterator[Block]:
    yield Heading("Claim something false")
    yield say("Surely the new shares are not negative either. Add that, with no proof at all.")
    yield Verbatim(_SIGN)
    model = _checked(_TOTAL + _SIGN, "refuted").model
    assert model
    shares, pays = (
        [rational(value) for value in model.tables[symbol].values()] for symbol in ("share", "pay")
    )
    one_round, later = _round(shares, pays)
    require(min(later) < 0 and max(pays) - min(pays) > 1, "a wide range of payoffs makes a share negative")
    yield say("The answer is `refuted`, with a case that you can check by hand.")
    yield one_round
    _checked(_TOTAL + _BOUNDED + _SIGN, "proved", no_search=False)
    yield say(
        "We forgot to say that payoffs lie between 0 and 1. With a wider range, the rule would have to copy "
        "with a chance above 1. Put this line above the claim."
    )
    yield Verbatim(_BOUNDED)
    yield say(
        "Now the claim is `proved`, though you wrote no proof: the program looked for one, and prints what "
        "it found. State a claim before you try to prove it. A counterexample takes a second, and can save "
        "an evening."
    )


def _quiz() -> Iterator[Quiz]:
    shares, pays = (Fraction(1, 2), Fraction(1, 2)), (Fraction(0), Fraction(1))
    one_round, later = _round(shares, pays)
    after, before = (weighted(zip(weights, pays, strict=True)) for weights in (later, shares))
    yield number(
        "Two arms pay 0 and 1, and each has half of the population. By how much does a round raise the "
        "average?",
        exact(after - before),
        hint="Find the next shares, or else the variance of the payoffs.",
        solution=[
            one_round,
            worked("Delta", (after - before, "the new average less the old"), exact(after - before)),
        ],
        slips={exact(after): "That is the new average. Take away the old one."},
    )
    yield choice(
        words("The checker answers `proved`. What might still be wrong?"),
        {
            "The claim may fail with very many arms.": "The proof never fixes the number of arms.",
            "The file may not say what you meant.": (
                "A slip in a definition gives a true theorem about something else. Read those lines with "
                "care."
            ),
            "A step may have a slip in its algebra.": "That is just what the checker rules out.",
        },
        right=1,
        hint="Which lines of the file does the checker take on trust?",
    )
    _checked(_RISES, "proved")
    yield Quiz(
        say(
            "Your turn. Prove that a round never lowers the average payoff, and let the checker mark it: {}.",
            Code(_RISES.splitlines()[0]),
        ),
        "Work out the gain on paper first: it is the variance of the payoffs. Make that the middle line.",
        [Verbatim(_RISES), say("Biologists know this as the simplest case of Fisher's fundamental theorem.")],
    )


LESSON = Lesson(
    name="first-proof",
    title="A first proof of your own",
    summary="State a claim about the replicator dynamic, prove it, and have the proof checked.",
    needs=("replicator",),
    write=_write,
    takeaway=(
        "A proof file declares, assumes, defines and claims. A proof is a calculation that cites its facts. "
        "`proved` holds for all sizes, `refuted` comes with a counterexample, and any other verdict leaves "
        "the claim open."
    ),
    try_it="This writes the file and checks it. Add your own claims at the end of the text.",
    code=f'''
from pathlib import Path

import whyimitate

text = """
{_SETTING}
{_TOTAL}"""
Path("notebook.proof").write_text(text)
whyimitate.verify("notebook.proof")
''',
    quiz=_quiz,
)
