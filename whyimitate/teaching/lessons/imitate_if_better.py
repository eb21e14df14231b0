from collections.abc import Iterator

from counterexamples.witness import confirm
from symbolic.deadline import Deadline
from symbolic.derive.setting import SymbolicSetting
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Heading
from whyimitate.render.pictures import worse_arm_picture
from whyimitate.render.sentences import require, say
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons.lesson import EXAMPLE, Lesson, derived
from whyimitate.teaching.two_arms import improvement_steps, rule_formula, switching_steps
from whyimitate.teaching.working import SECONDS


def _write(sources: Sources) -> Iterator[Block]:
    from symbolic.derive.counterexample import counterexample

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
        "Replace the numbers by letters, with the sure payoff $x$ strictly between $alpha$ and $omega$."
    )
    setting = SymbolicSetting.read(Rule("imitate-if-better", payoffs="alpha..omega"), None, None)
    yield from derived(counterexample(setting, Deadline.after(SECONDS), with_proofs=False))
    yield say("So this is no accident of the example. The bandits that mislead the rule fill two triangles.")
    yield worse_arm_picture(rule, EXAMPLE)

    yield Heading("When it does work")
    yield say(
        "Suppose that luck is alike on all arms: each pays its mean plus a shock, and the shock is "
        "$shock(m)$ with a probability $Q(m)$ that does not depend on the arm. Then the better arm is also "
        "the more frequent winner, and condition (6) holds."
    )
    yield sources.proof("noise", "noise_condition")
    yield say("Imitate if Better is safe for someone who knows that the arms differ in their means alone.")


LESSON = Lesson(
    "imitate-if-better",
    "What is wrong with Imitate if Better",
    "The most natural rule can favour the worse arm.",
    _write,
    ("break",),
)
