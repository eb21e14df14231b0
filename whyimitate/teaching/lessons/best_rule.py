from collections.abc import Iterator, Mapping
from fractions import Fraction

from symbolic.model.bandit import Bandit
from symbolic.model.rule import Rule
from whyimitate.api.check import check
from whyimitate.render.document import Block, Heading, Math
from whyimitate.render.sentences import displayed, formula, require, say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.explorables.imitation import family as floor_and_slope
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.two_arms import facts, rule_formula
from whyimitate.teaching.working import SECONDS, table, worked

_RULES = ("max(y - x, 0)", "1 - x", "y", "max(y - x, 0)/2", "1")


def _write(sources: Sources) -> Iterator[Block]:
    rows = []
    for rule in map(Rule, _RULES):
        known, sigma = facts(rule, EXAMPLE), check(rule, timeout=SECONDS).sigma
        require(sigma == known["EIP"] * 2 / (known["pi_2"] - known["pi_1"]) ** 2, "equation (17)")
        assert not isinstance(sigma, Mapping | None)
        rows.append((rule.formula, sigma, known["EIP"], known["Fbar(1,2,2)"] + known["Fbar(2,1,1)"]))
    require(rows[0][2] == rows[1][2] == rows[2][2] and rows[0][3] < min(rows[1][3], rows[2][3]), "the table")
    yield Heading("Five safe rules")
    yield say(
        "All of these rules are improving. Here they are on the fishing grounds, with one boat on each."
    )
    yield table(["$f(x, y)$", "$sigma$", "$EIP$", "switches"], rows)
    yield say(
        "The first three gain the same, although the second never looks at the other's catch and the third "
        "never looks at its own. They differ in the expected number of switches that the gain takes."
    )

    yield Heading("The steepest line")
    yield say(
        "By (17), an improving rule's gain depends on the rule only through its slopes. A slope cannot be "
        "very large, since net switching at the two extreme payoffs is at most 1:"
    )
    yield sources.theorem("necessity", "theorem1_bounded")
    yield say(
        "Let $F$ have that slope for every pair of arms, and let $G$ be any improving rule, with the slopes "
        "$sigma_rival(i,j)$."
    )
    yield sources.proof("proposition1", "proposition1_if")
    sources.require("proposition1", "proposition1_only_if")
    yield say(
        "Such a rule is called dominant: in no bandit and no state does an improving rule gain more. "
        "Proposition 1 adds that there are no other dominant rules."
    )

    yield Heading("The fewest switches")
    yield say(
        "Condition (9) fixes only the difference between two chances of copying. Adding the same amount to "
        "both gives movement without gain, and it uses up room. Take this family of rules:"
    )
    family = Rule("s*max(y - x, 0) + b")
    region = check(family, timeout=SECONDS).region
    assert region is not None
    yield rule_formula(family)
    yield say("Its members are improving rules exactly when")
    yield displayed(region)
    yield floor_and_slope()
    yield say(
        "Proportional imitation, written {}, adds nothing: of two who meet, the one who did better "
        "stays. So for every dominant rule $F$, and every arm $k$ other than one's own,",
        Math("F^p", "F^{p}"),
    )
    yield sources.theorem("theorem2", "least_pointwise")
    sources.require("theorem2", "theorem2_least", "theorem2_unique")
    yield say(
        "It is the only dominant rule that switches least in every bandit and state, which is Theorem "
        "2(ii). So if a move costs anything at all, this is the dominant rule to choose."
    )


def _quiz() -> Iterator[Quiz]:
    rule = Rule("proportional-imitation", payoffs=(0, 20))
    chance = rule.choice(0, Fraction(7), 1, Fraction(12), 2)[1]
    yield number(
        "Catches lie between 0 and 20. You caught 7, and hear of 12. With what chance should you copy?",
        chance,
        hint="Use the steepest slope, $1/(omega - alpha)$.",
        solution=[worked("f", (formula("(12 - 7)/(20 - 0)"), "the gap, over the range"), chance)],
        slips={Fraction(5, 12): "Divide by the range of all possible catches, not by hers."},
    )
    capped = Rule("min(2*max(y - x, 0), 1)")
    require(facts(capped, Bandit(["1/4", "0:7/10, 1:3/10"]))["EIP"] < 0, "the capped rule can lose")
    yield choice(
        words("Why not learn twice as fast, by copying with the chance $min(2*max(y - x, 0), 1)$?"),
        {
            "It switches more, and gains the same.": (
                "Its slope near 0 is twice as steep, so it does not gain the same."
            ),
            "It is not improving.": (
                "The cap at 1 bends the line. Large wins then count too little, as under Imitate if Better."
            ),
            "Nothing is wrong with it.": "Try a sure $1/4$ against a prize of 1 with the chance $3/10$.",
        },
        right=1,
        hint="Draw net switching against $y - x$.",
    )


LESSON = Lesson(
    name="best-rule",
    title="The best rule",
    summary="Proportional imitation gains the most, with the fewest switches.",
    needs=("theorem1",),
    write=_write,
    takeaway=(
        "The dominant rules, which gain the most, are those with the steepest slope, $1/(omega - alpha)$. Of "
        "them, proportional imitation switches least."
    ),
    try_it="A letter other than `x` and `y` is a parameter. Which members of this family are improving?",
    code="""
        import whyimitate

        whyimitate.check("a*y + b*(1 - x)")
    """,
    quiz=_quiz,
    exercises=("switching", "parameters"),
)
