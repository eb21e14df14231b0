from collections.abc import Iterator
from fractions import Fraction

from symbolic.model.bandit import Bandit
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Foldout, Heading
from whyimitate.render.sentences import require, say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.explorables.imitation import flows
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
from whyimitate.teaching.lessons.quiz import Quiz, choice, number
from whyimitate.teaching.two_arms import facts, mean_steps, rule_formula, switching_steps


def _write(sources: Sources) -> Iterator[Block]:
    rule = Rule("proportional-imitation")
    known = facts(rule, EXAMPLE)
    require(known["pi_2"] > known["pi_1"] and known["Fbar(1,2,2)"] > known["Fbar(2,1,1)"], "arm 2 attracts")
    yield Heading("Two fishing grounds")
    yield say(
        "Each morning every boat in a village sails to one of two grounds. The first yields a small catch "
        "without fail. The second usually yields nothing, and now and then fills the hold. We call the "
        "grounds arms, and the pair of them a bandit."
    )
    yield bandit_table(EXAMPLE)
    yield say("The second arm is the better one on average:")
    yield from mean_steps(EXAMPLE)
    yield say(
        "Nobody in the village has this table. In the evening each skipper meets one other, and hears "
        "where she went and what she caught. With that and her own catch, and no memory of earlier days, "
        "she must choose tomorrow's ground. Say she caught $x$ and hears of $y$. One way to choose is to "
        "copy the other with probability"
    )
    yield rule_formula(rule)
    yield say(
        "This is proportional imitation. How likely is a skipper on arm 1 to move, if she meets one from "
        "arm 2? Call that $Fbar(1,2,2)$, and the chance of the opposite move $Fbar(2,1,1)$. Each is an "
        "average over what the two can have caught. (Equation (2), below, says so in general.)"
    )
    yield from switching_steps(rule, EXAMPLE)
    yield say(
        "More move to the better arm than away from it, although it usually pays less. Its wins are rare, "
        "but they are large, and a large win is copied more often. Was that the luck of our numbers?"
    )
    yield flows()
    yield say("It was no luck. The next lessons find all the rules that never lead the village astray.")

    yield Heading("The model in general")
    yield say(
        "A bandit has any finite number of arms. Arm $i$ pays $x$ with probability $P(i,x)$, and all "
        "payoffs lie between $alpha$ and $omega$. The expected payoff of an arm is"
    )
    yield sources.definition("model", "pi")
    yield say(
        "There are $N$ individuals, and individual $c$ plays arm $s(c)$. We write $[s(c) = i]$ for 1 if "
        "she plays arm $i$ and 0 if not. The share of an arm, and the average expected payoff, are"
    )
    yield sources.definition("model", "p")
    yield sources.definition("model", "average")
    yield say(
        "After each round, $c$ samples another individual $d$ with probability $Pr(c,d)$. Sampling is "
        "symmetric if that always equals $Pr(d,c)$, as it does when everyone samples one of the others at "
        "random. We assume this throughout."
    )
    yield say(
        "A rule gives the probability $F(i,x,j,y,k)$ of choosing arm $k$, after getting $x$ from arm $i$ and "
        "seeing arm $j$ pay $y$. Our $f(x, y)$ is the case in which $k$ is $j$. Averaging over both payoffs "
        "gives the switching probabilities:"
    )
    yield sources.definition("model", "Fbar", "(2)")
    yield say(
        "Read $Fbar(i,j,k)$ as the chance that a player of $i$, who samples a player of $j$, goes to $k$."
    )
    yield Foldout("Why these chances add up to 1", [sources.proof("model", "Fbar_total")])


def _quiz() -> Iterator[Quiz]:
    rule, bandit = Rule("proportional-imitation"), Bandit(["1/2", EXAMPLE[1]])
    known = facts(rule, bandit)
    back = known["Fbar(2,1,1)"]
    yield number(
        words("The sure ground improves, and now pays $1/2$. Arm 2 is as before. What is $Fbar(1,2,2)$?"),
        known["Fbar(1,2,2)"],
        hint=(
            "She moves only on a day when the other's hold is full. How often is that, and what does she do?"
        ),
        solution=switching_steps(rule, bandit),
        slips={
            back: "Even when she hears of a full hold, she copies only with the chance $y - x$.",
            Fraction(0): "The rule sees catches, not means, and on some days arm 2 pays more.",
        },
    )
    yield choice(
        "Which of these is a rule, in the sense of our model?",
        {
            "Copy the other if her arm has the higher mean.": "Nobody knows the means.",
            "Copy the other if you caught nothing today.": (
                "It uses nothing but today's two arms and catches."
            ),
            "Copy the other after three bad days in a row.": "That needs a memory of earlier days.",
        },
        right=1,
        hint="A rule is a function of $i$, $x$, $j$ and $y$ alone.",
    )


LESSON = Lesson(
    name="model",
    title="The model",
    summary="Bandits, populations, sampling and rules.",
    write=_write,
    takeaway=(
        "Arm $i$ pays a random amount between $alpha$ and $omega$, with the mean $pi(i)$. Someone who got "
        "$x$ samples another who got $y$, and copies her arm with the chance $f(x, y)$. Under proportional "
        "imitation, with payoffs between 0 and 1, that is $max(y - x, 0)$. Averaged over the payoffs, a "
        "player of $i$ who samples a player of $j$ goes to $k$ with the chance $Fbar(i,j,k)$."
    ),
    try_it="This finds the two chances of moving. Change the rule, or what an arm pays, and run it again.",
    code="""
        import whyimitate

        grounds = ["1/4", "0:2/3, 1:1/3"]  # payoff:chance
        whyimitate.evaluate("max(y - x, 0)", grounds, counts=[1, 1])
    """,
    quiz=_quiz,
    exercises=("switching",),
)
