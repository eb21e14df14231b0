from collections.abc import Iterator

from counterexamples.witness import confirm
from symbolic.conditions.outcome import Domain
from symbolic.conditions.theorem1 import net_switching
from symbolic.language.terms import substitute
from symbolic.model.bandit import Bandit
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Foldout, Heading
from whyimitate.render.sentences import formula, require, say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.explorables.imitation import triangles
from whyimitate.teaching.explorables.questions import break_rule
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson
from whyimitate.teaching.lessons.quiz import Quiz, number
from whyimitate.teaching.two_arms import NET, facts, improvement_steps, rule_formula, switching_steps
from whyimitate.teaching.working import given, require_proof, worked


def _write(sources: Sources) -> Iterator[Block]:
    rule = Rule("imitate-if-better")
    require(confirm(rule, EXAMPLE), "Imitate if Better loses in the example")
    yield Heading("The obvious rule")
    yield say("Copy whoever did better than you:")
    yield rule_formula(rule)
    yield say("Try it on our two fishing grounds, with one individual on each.")
    yield bandit_table(EXAMPLE)
    yield say("When the two meet, the sure arm has usually paid more:")
    yield from switching_steps(rule, EXAMPLE)
    yield improvement_steps(rule, EXAMPLE, (1, 1))
    yield say(
        "The population drifts to the worse arm. The rule counts how often an arm wins and ignores by how "
        "much, and arm 2 is better only through its rare, large wins."
    )

    yield Heading("How often it goes wrong")
    yield say(
        "Let arm 1 pay some $x$ strictly between 0 and 1. Let arm 2 pay 1 with the chance $q$, and otherwise "
        "0, so that its mean is $q$. It wins the meeting with just that chance."
    )
    net = net_switching(rule, 0, 1)
    lost, won = (substitute(net, {"y": prize}) for prize in (0, 1))
    yield worked(
        NET,
        (formula("q - (1 - q)"), "the chance that arm 2 wins, less the chance that it loses"),
        formula("2*q - 1"),
        known={NET: formula("q*a + (1 - q)*b", a=won, b=lost)},
        domain=given("0 < x < 1"),
    )
    wrong, between = formula("(2*q - 1)*(q - x) < 0"), formula("x < q < 1/2 or 1/2 < q < x")
    require_proof(between, Domain({}, wrong))
    require_proof(wrong, Domain({}, between))
    yield say(
        "So the village moves to arm 2 if $q > 1/2$, while arm 2 is better if $q > x$. The two tests "
        "disagree whenever $q$ lies strictly between $x$ and $1/2$. Our example is no accident: the bandits "
        "that mislead the rule fill two triangles."
    )
    yield triangles()

    yield Heading("When it does work")
    yield say(
        "Suppose that luck is alike on all arms: each pays its mean plus a shock, and the shock is "
        "$shock(m)$ with a probability $Q(m)$ that does not depend on the arm. Then the better arm is also "
        "the more frequent winner, and condition (6) holds."
    )
    yield Foldout("The proof", [sources.proof("noise", "noise_condition")])
    yield say("Imitate if Better is safe for someone who knows that the arms differ in their means alone.")


def _quiz() -> Iterator[Quiz]:
    rule, bandit = Rule("imitate-if-better"), Bandit(["9/10", "0:1/3, 1:2/3"])
    known = facts(rule, bandit)
    yield number(
        words(
            "Arm 1 pays $9/10$ for sure. Arm 2 pays 1 with the chance $2/3$, and otherwise 0. Under Imitate "
            "if Better, what is net switching from arm 1 to arm 2?"
        ),
        known["Fbar(1,2,2)"] - known["Fbar(2,1,1)"],
        hint="How often does each arm win a meeting?",
        solution=[*switching_steps(rule, bandit), say("Subtract the second from the first.")],
        slips={known["pi_2"] - known["pi_1"]: "That is the gap between the means, which this rule ignores."},
    )
    cautious, trap = Rule("1 if y > x + 1/2 else 0"), Bandit(["1/3", "0:3/4, 1:1/4"])
    require(confirm(cautious, trap), "the cautious rule loses")
    yield Quiz(
        break_rule(
            cautious,
            words(
                "A cautious villager copies only someone who beat her by more than $1/2$. Find a bandit in "
                "which her rule favours the worse arm."
            ),
        ),
        "Let the lottery win by a lot and lose by a little. Then nobody ever leaves it.",
        [
            say("Here is one. Arm 2 is worse, but its losses are too small to make anyone leave it."),
            bandit_table(trap),
        ],
    )


LESSON = Lesson(
    name="imitate-if-better",
    title="What is wrong with Imitate if Better",
    summary="The most natural rule can favour the worse arm.",
    needs=("improvement",),
    write=_write,
    takeaway=(
        "Imitate if Better copies whoever was paid more. It favours the arm that wins more often, which need "
        "not be the arm with the higher mean. So it is not improving."
    ),
    try_it="Watch a village of 200 settle on the worse ground. Then put `max(y - x, 0)` for the rule.",
    code="""
        import whyimitate

        grounds = ["1/4", "0:2/3, 1:1/3"]
        rule = "1 if y > x else 0"
        whyimitate.simulate(rule, grounds, counts=[100, 100], rounds=30, runs=10)
    """,
    quiz=_quiz,
    exercises=("break",),
)
