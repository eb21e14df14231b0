from collections.abc import Iterator

from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Heading
from whyimitate.render.sentences import require, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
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
        "average over what the two can have caught, which equation (2) below states in general."
    )
    yield from switching_steps(rule, EXAMPLE)
    yield say("So more move to the better arm than away from it. The course asks which rules always do that.")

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
    yield say("As a first proof, here is why they are a probability distribution over the next arm.")
    yield sources.proof("model", "Fbar_total")


LESSON = Lesson("model", "The model", "Bandits, populations, sampling and rules.", _write, ("switching",))
