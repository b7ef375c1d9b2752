"""The working behind a growth: the first terms of an expansion, and the rules that gave them."""

from contextlib import suppress

from growthcheck.answers.formulas import Growth, chain
from growthcheck.asymptotics.cases import sole_prover
from growthcheck.asymptotics.germs.field import Rule
from growthcheck.asymptotics.growth import growth
from growthcheck.asymptotics.unknowns import explicit
from growthcheck.asymptotics.work import STEPS_PER_QUESTION, Undecided, allowance
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Sentence, Step, say
from growthcheck.formula.tree import INFINITY, ONE, ZERO, Formula, add, call, log

TERMS_SHOWN = 3


def expanded(
    f: Formula, domain: Domain, *, down_to_constants: bool = True
) -> tuple[Formula, Sentence] | None:
    """An explicit formula as its first terms plus an error, and the rules used; None if it has no such form.

    `down_to_constants` stops at O(1) or o(1), which is all that matters of a logarithm.
    """
    prover, terms = sole_prover(domain), list[Formula]()
    with suppress(Undecided), allowance(STEPS_PER_QUESTION):
        rest = growth(prover, f)
        used = next(prover.expanders()).field.rules
        rules = say("; ".join(rule.value for rule in Rule if rule in used))
        while rest.relation == "~" and rest.term and len(terms) < TERMS_SHOWN:
            following = growth(prover, f - add(*terms, rest.term))
            minor = down_to_constants and terms and rest.tends_to not in (INFINITY, -INFINITY)
            if minor and following.relation != "zero":
                break
            terms.append(rest.term)
            rest = following
        if rest.relation == "zero":
            return add(*terms), rules
        if down_to_constants and terms and rest.tends_to == ZERO:
            return add(*terms, call("signed_o", ONE)), rules
        if rest.relation in ("~", "Theta", "O", "o") and rest.scale:
            return add(*terms, call("signed_o" if rest.relation == "o" else "signed_O", rest.scale)), rules
        if terms:
            return add(*terms, call("signed_o", terms[-1])), rules
    return None


def growth_steps(f: Formula, domain: Domain, found: Growth) -> tuple[Step, ...]:
    if found.cases:
        return tuple(Step(say("When ", case.region or ""), chain(f, case)) for case in found.cases)
    steps = []
    for g in (log(f), f) if f.op in ("factorial", "binomial", "gamma") or found.relation == "log~" else (f,):
        if result := expanded(explicit(g), domain, down_to_constants=g is not f):
            steps.append(Step(titled("Expand", result[1]), (g, "=", result[0])))
    return (*steps, Step(say("Keep the dominant term"), chain(f, found)))


def titled(title: str, rules: Sentence) -> Sentence:
    return say(title, ": ", rules) if str(rules) else say(title)
