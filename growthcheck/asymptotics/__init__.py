"""From a formula to its growth, for large n. Nothing here knows of learning theory.

This is the only door: no other part of the package imports a module from inside.
"""

from growthcheck.asymptotics import predicates
from growthcheck.asymptotics.balancing import Located, optimum_steps
from growthcheck.asymptotics.cases import Where, by_cases, sole_prover
from growthcheck.asymptotics.expander import Expander, is_quotable
from growthcheck.asymptotics.extrema import optimise, place_growth, uniform_place
from growthcheck.asymptotics.growth import (
    MINUS_INFINITY,
    dominant,
    exact_order,
    growth,
    growth_of_term,
    order_only,
)
from growthcheck.asymptotics.magnitudes.lemmas import Estimator
from growthcheck.asymptotics.magnitudes.optima import Move, ranging
from growthcheck.asymptotics.monotony import Box
from growthcheck.asymptotics.optimiser.crossing import locate, slack_beside
from growthcheck.asymptotics.optimiser.optimum import maximum, minimum
from growthcheck.asymptotics.optimiser.orders import least_order, vanishing_order
from growthcheck.asymptotics.optimiser.problem import (
    Optimum,
    Place,
    Precision,
    Range,
    box_over,
    samples,
    whole_range,
)
from growthcheck.asymptotics.predicates import is_at_most, is_less, is_positive
from growthcheck.asymptotics.prover import Decision, Premise, Prover, Test
from growthcheck.asymptotics.questions import compare, order, rank, unknown_growth
from growthcheck.asymptotics.roots import solve
from growthcheck.asymptotics.steps import at_its_bounds, case_by_case, expansion_step, on_its_branch
from growthcheck.asymptotics.uniform.estimates import Estimate, estimator
from growthcheck.asymptotics.uniform.judgement import (
    Claim,
    Judgement,
    counterexample,
    implication,
    is_proved,
    is_summable,
    judge,
    with_limit,
)
from growthcheck.asymptotics.uniform.questions import (
    ASSUME_MORE,
    BALANCING,
    LARGEST_TERM,
    is_equivalent,
    uniformly,
)
from growthcheck.asymptotics.uniform.witnesses import Sequences, described, witnesses
from growthcheck.asymptotics.unknowns import (
    FAST,
    attained,
    between,
    choices,
    ends,
    explicit,
    is_definite,
    varies,
)
from growthcheck.asymptotics.work import (
    LONGEST_QUOTE,
    STEPS_PER_CALL,
    STEPS_PER_QUESTION,
    Exhausted,
    Undecided,
    Undefined,
    allowance,
    steps_left,
)
