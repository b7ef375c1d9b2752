"""The pages of checked claims: about one schedule, or a whole sheet of exercises."""

from growthcheck.present.document import (
    Block,
    Fact,
    Facts,
    Heading,
    Line,
    Mark,
    Paragraph,
    facts,
    joined,
    line,
    page,
    quoted,
    table,
)
from growthcheck.present.phrases import derivation, regions, split
from growthcheck.srm.answers import Check
from growthcheck.srm.exercises import Refusal, Verification

_MARKS = {"right": Mark("right", "good"), "wrong": Mark("wrong", "bad"), "error": Mark("error", "bad")}


def _mark(outcome: str) -> Mark:
    return _MARKS.get(outcome, Mark(outcome, "open"))


def _why(check: Check) -> Line:
    slip = line("Likely slip: ", check.likely_slip) if check.likely_slip else None
    return joined(". ", (check.explanation, slip))


def check_summary(check: Check) -> Line:
    return line(
        check.claim, f" is {check.outcome}" if check.outcome != "depends" else " depends on parameters"
    )


def check_page(check: Check) -> tuple[Block, ...]:
    cases = split(check)
    outcomes = ("Outcome", [_mark(case.outcome) for case in cases])
    # Cases that agree on the outcome may differ in the reason, and then only the table has it right.
    reason = line(check.explanation) if not cases or check.outcome == "depends" else ()
    return page(
        facts(
            Fact("Claim", line(check.claim)),
            Fact("Outcome", reason, _mark(check.outcome)),
            Fact("Likely slip", line(check.likely_slip)) if check.likely_slip else None,
        ),
        table([regions(cases), outcomes, ("Why", map(_why, cases))]) if cases else None,
    )


def sheet_summary(sheet: Verification) -> Line:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in sheet.counts.items() if count)
    total = len(sheet.exercises)
    return line(f"{total} exercise{'s' * (total != 1)}: {counts}")


def sheet_page(sheet: Verification, *, steps: bool = False) -> tuple[Block, ...]:
    has_several_files = len({exercise.file for exercise in sheet.exercises}) > 1
    blocks: list[Block] = []
    for exercise in sheet.exercises:
        title = [exercise.file] * has_several_files + [exercise.name] * (exercise.name != exercise.file)
        blocks += (Heading(joined(": ", map(quoted, title))), Facts(tuple(map(_row, exercise.results))))
        checks = [result for result in exercise.results if isinstance(result, Check)]
        blocks += derivation(checks[0]) if steps and checks else ()
    return (*blocks, Paragraph(line(sheet_summary(sheet), ". ", _closing(sheet))))


def _closing(sheet: Verification) -> str:
    if sheet.counts["error"]:
        return "Not everything could be read."
    if sheet.holds:
        return "Every claim holds."
    is_strict = sheet.tight and sheet.counts["loose"]
    return "Not every claim holds; loose ones count as failures." if is_strict else "Not every claim holds."


def _row(result: Check | Refusal) -> Fact:
    if isinstance(result, Refusal):
        # The lines after the first repeat the text with a caret, which needs a fixed-width font.
        cause = quoted(result.message.partition("\n")[0])
        detail = joined(": ", (quoted(result.claim) if result.claim else None, cause))
    else:
        detail = joined("; ", (result.claim, None if result.outcome == "right" else _why(result)))
    return Fact("", detail, _mark(result.outcome))
