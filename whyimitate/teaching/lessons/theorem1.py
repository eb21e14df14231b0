from collections.abc import Iterator

from symbolic.model.rule import Rule, X, Y
from whyimitate.render.document import Block, Heading
from whyimitate.render.pictures import net_switching_picture
from whyimitate.render.sentences import formula, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons.lesson import Lesson, derived
from whyimitate.teaching.two_arms import net_switching_steps


def _write(sources: Sources) -> Iterator[Block]:
    from symbolic.derive.linearity import linearity

    yield Heading("What the good rule has")
    yield say(
        "Two individuals on different arms meet, and were paid $x$ and $y$. Let $g(x, y)$ be the chance "
        "that the first copies the second, less the chance that the second copies the first. Under "
        "proportional imitation the kinks cancel:"
    )
    yield net_switching_steps(Rule("proportional-imitation"), Y - X)
    yield say(
        "The average of a straight line is the line at the average. So however the payoffs are spread, net "
        "switching follows the difference of the means. Imitate if Better has a step in place of the line."
    )
    yield net_switching_picture(Rule("imitate-if-better"))

    yield Heading("The theorem")
    yield say(
        "Theorem 1 says that nothing but a line will do. A rule is improving exactly if it is imitating "
        "and, for any two different arms, there is a $sigma(i,j) >= 0$ such that at all payoffs"
    )
    yield sources.theorem("necessity", "theorem1_linear", "(9)")
    sources.require("necessity", "lemma1_imitating", "theorem1_nonnegative")

    yield Heading("A line is enough")
    yield say("Average (9) over the payoffs of two different arms. The result is equation (10).")
    yield sources.proof("linear", "eq10")
    yield say("Put that into (7), and every term is a square with a weight that is not negative.")
    yield sources.proof("sufficiency", "eq17")
    yield say("That is equation (17), and so")
    yield sources.theorem("sufficiency", "theorem1_if")

    yield Heading("Only a line will do")
    yield say(
        "If two arms have the same mean, net switching between them must be 0: otherwise a small change in "
        "one probability would make the favoured arm the worse one. There are many bandits with equal "
        "means, and each is an equation for $g$. Two lotteries that share the lowest prize "
        "are enough to fix it."
    )
    yield from derived(linearity(formula("alpha"), formula("omega"), with_proofs=False))
    yield say(
        "The kernel proves this direction too, with the small change written out, for every population. To "
        'test a rule of your own, run `whyimitate check "y*(1 - x)"`.'
    )


LESSON = Lesson(
    "theorem1",
    "Theorem 1: all the improving rules",
    "Net switching must be proportional to the difference in payoffs.",
    _write,
    ("classify", "classify", "parameters"),
)
