"""What a report says in words: which input matters, and the caveats that apply to this schedule."""

from __future__ import annotations

from growthcheck.answer import Verdict
from growthcheck.asymptotics.germs.envelope import ends
from growthcheck.asymptotics.study import Study
from growthcheck.asymptotics.work import Undecided, Undefined
from growthcheck.asymptotics.world import World
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, Formula, log, substitute
from growthcheck.srm.answers import Report
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties import PENALTIES
from growthcheck.srm.quantities import Quantities

_SYMBOLS = {"M": "M", "K": "K", "delta": "δ", "weights": "the weights"}


def shares(valid: Inputs, model: Formula) -> dict[str, Formula]:
    """The logarithms that, with log 2, add up to the numerator at a model."""
    search = {"weights": 1 / valid.weights} if valid.weights else {"M": valid.M or ONE}
    parts = {**search, "K": valid.complexity or ONE, "delta": 1 / valid.delta}
    return {name: log(substitute(part, {"m": model})) for name, part in parts.items()}


def drivers(study: Study, valid: Inputs, found: Quantities) -> tuple[str, ...]:
    """The inputs whose share of an unbounded numerator can be of its whole order."""
    model = found.model.point if found.model else valid.comparator or ONE
    if found.numerator is None or model is None or found.obstacle:
        return ()
    numerator, parts = found.numerator, shares(valid, model)

    def in_world(world: World) -> list[str]:
        whole, *tops = (ends(world.field, world.germ(f))[1] for f in (numerator, *parts.values()))
        if not whole or not whole.monomial:
            return []
        return [
            k
            for k, top in zip(parts, tops, strict=True)
            if top and world.field.compare(top.monomial, whole.monomial) >= 0
        ]

    try:
        lists = study.survey(in_world)
    except (Undecided, Undefined):
        return ()
    return (
        ()
        if None in lists
        else tuple(name for name in parts if any(name in (names or ()) for names in lists))
    )


def remarks(report: Report) -> tuple[Sentence, ...]:
    return tuple(say(*parts) for parts in _remarks(report))


def _remarks(report: Report) -> list[tuple[str | Sentence, ...]]:
    found: list[tuple[str | Sentence, ...]] = []
    inputs, vanishes = report.source, report.vanishes
    if inputs.kind not in (None, "K"):
        penalty = PENALTIES[inputs.kind or "K"]
        found.append((f"Penalty used: {penalty.title}. Hypotheses: {penalty.hypotheses}.",))
    if report.drivers:
        names = [_SYMBOLS[name] for name in report.drivers]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        pitfall = report.drivers == ("K",)
        found.append(
            (
                f"The numerator is driven by {listed}",
                ": counting the models alone would miss it." if pitfall else ".",
            )
        )
    if vanishes is Verdict.YES and report.confidence_tends_to_one is Verdict.NO:
        found.append(
            ("The remainder vanishes, but δ does not tend to 0: this is no high-probability guarantee.",)
        )
    if vanishes is Verdict.YES:
        found.append(("The risk is compared from above only: it need not converge to the comparator's.",))
    if vanishes is Verdict.NO:
        found.append(
            ("The no is about this bound: another procedure, or a sharper bound, may still succeed.",)
        )
    if vanishes is Verdict.INCONCLUSIVE:
        found.append(
            ("The remainder vanishes for some of the sequences that the bounds allow, and not for others.",)
        )
    for verdict, quantity in ((vanishes, report.remainder), (report.confidence_tends_to_one, report.delta)):
        if verdict is Verdict.UNKNOWN and quantity and quantity.reason:
            found.append(("Undecided: ", quantity.reason, "."))
    return found


def across_cases(report: Report) -> tuple[Sentence, ...]:
    """The remarks of all cases, each once. Who drives the numerator is said only if all agree."""
    everywhere = set.intersection(*(set(case.remarks) for case in report.cases))
    ordered = dict.fromkeys(remark for case in report.cases for remark in case.remarks)
    return tuple(r for r in ordered if r in everywhere or not str(r.parts[0]).startswith("The numerator"))
