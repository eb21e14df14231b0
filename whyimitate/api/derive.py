"""`derive`: the paper's formulas, and any rule's own, computed from the definitions."""

from __future__ import annotations

from typing import Unpack

from symbolic.deadline import Deadline, Effort
from symbolic.derive.abstract import functions_in, with_functions
from symbolic.derive.naming import with_names
from symbolic.derive.setting import SymbolicSetting
from symbolic.derive.steps import Derivation
from symbolic.errors import InputError
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.isolation import TimedOut, read_timeout, run_isolated
from whyimitate.results.derive import DeriveResult

DEFAULT_TIMEOUT = 60
PAPERS_RULES = {
    "expected-improvement": "proportional-imitation",
    "linearity": None,
    "counterexample": "imitate-if-better",
    "replicator": "proportional-imitation",
}
"""The topics, each with the rule that it takes by default. For linearity that is an unknown one."""
_TOPICS_TAKING = {"arms": ("expected-improvement", "replicator"), "counts": ("expected-improvement",)}


def derive(
    topic: str,
    rule: object = None,
    *,
    arms: object = None,
    counts: object = None,
    any_bandit: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    **options: Unpack[RuleOptions],
) -> DeriveResult:
    """Derive `expected-improvement`, `linearity`, `counterexample` or `replicator`.

    Without a rule it is the paper's derivation, with payoffs in alpha..omega. A rule may have unspecified
    functions, such as f(y). `arms` and `counts` may hold formulas, and are symbols by default. `any_bandit`
    gives expectations, for any distributions and any number of arms. The other options are those of `Rule`.
    """
    if topic not in PAPERS_RULES:
        raise InputError(f"topic must be one of {', '.join(PAPERS_RULES)}, not {topic!r}")
    for option, value in (("arms", arms), ("counts", counts)):
        if value is not None and topic not in _TOPICS_TAKING[option]:
            hint = f"They serve {' and '.join(_TOPICS_TAKING[option])}."
            raise InputError(f"{topic} takes no {option}", hint=hint)
    seconds, is_unknown = read_timeout(timeout), rule is None and PAPERS_RULES[topic] is None
    if is_unknown and (unused := sorted(options.keys() - {"payoffs"})):
        raise InputError(f"{unused[0]} is an option of a rule, but no rule is given")
    if is_papers := rule is None:
        rule = PAPERS_RULES[topic] or "never-switch"  # of an unknown rule, only the interval is read
        options.setdefault("payoffs", "alpha..omega")
    setting = SymbolicSetting.read(Rule.read(with_functions(rule), **options), arms, counts, any_bandit)
    if topic != "replicator":
        setting.rule.require_imitation()
    if topic in ("linearity", "counterexample"):
        setting.rule.require_one_sample()
    if setting.rule.samples > 2:
        raise InputError(f"a derivation takes one or two samples, not {setting.rule.samples}")
    setting.rule.require_no_degrees()
    try:
        derivation = run_isolated(_derived, topic, setting, is_papers, seconds=seconds)
    except TimedOut:
        derivation = None
    return DeriveResult(topic=topic, rule=None if is_unknown else setting.rule, derivation=derivation)


def _derived(topic: str, setting: SymbolicSetting, is_papers: bool, deadline: Deadline) -> Derivation | None:
    from counterexamples.decide import require_rule
    from symbolic.conditions.theorem1 import payoff_domain
    from symbolic.derive.cases import CaseProver
    from symbolic.derive.coefficients import coefficients
    from symbolic.derive.counterexample import counterexample
    from symbolic.derive.functional import functional_equation
    from symbolic.derive.improvement import expected_improvement
    from symbolic.derive.linearity import linearity
    from symbolic.derive.reinforcement import expected_motion
    from symbolic.derive.replicator import replicator

    rule = setting.rule
    if CaseProver(payoff_domain(rule), deadline).is_empty:
        raise InputError("the conditions on the parameters contradict each other", rule.where.place)
    if not (rule.parameters or functions_in(rule.formula)):
        require_rule(rule, deadline.within(Effort.MODERATE))
    if rule.reinforcement:
        derivation = expected_motion(setting)
    elif topic == "linearity" and is_papers:
        derivation = linearity(rule.low, rule.high)
    elif topic == "linearity":
        derivation = (functional_equation if functions_in(rule.formula) else coefficients)(rule, deadline)
    elif topic == "counterexample":
        derivation = counterexample(setting, deadline)
    elif topic == "replicator":
        derivation = replicator(setting, deadline)
    else:
        derivation = expected_improvement(setting, deadline, in_full=is_papers)
    return None if deadline.passed else with_names(derivation)
