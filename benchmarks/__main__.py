"""Draw schedules from a seed, run every system on each once, and print the comparison in Markdown."""

import gc
from collections import Counter
from statistics import median

import click

from benchmarks import calls, commands, grading, releases, systems
from benchmarks.schedules import distinct


@click.command()
@click.option("--seed", default=0, show_default=True)
@click.option("--count", default=100, show_default=True, help="How many schedules to draw.")
@click.option(
    "--peers", default="sympy,maxima,giac", show_default=True, help="Those not installed are left out."
)
@click.option("--calls/--no-calls", "with_calls", default=True, help="Also time the other calls.")
@click.option("--against", metavar="COMMIT", help="Also time the bare analysis of this commit.")
def main(seed, count, peers, with_calls, against):
    warm_up, *schedules = distinct(seed, count + 1)
    runners = {"growthcheck": systems.growthcheck, **systems.peers(filter(None, peers.split(",")))}
    results = {}
    for name, run in runners.items():
        run(warm_up)
        results[name] = [run(schedule) for schedule in schedules]
    ours = [seconds for _, seconds in results["growthcheck"]]
    print("| system | right | undecided | wrong | median ms where right | median of its time / ours |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, found in results.items():
        marks = Counter(mark for mark, _ in found)
        right = [(seconds, own) for (mark, seconds), own in zip(found, ours, strict=True) if mark == "right"]
        times = (
            f"{1000 * median(s for s, _ in right):.1f} | {median(s / own for s, own in right):.1f}"
            if right
            else " | "
        )
        print(f"| {name} | {marks['right']} | {marks['undecided']} | {marks['wrong']} | {times} |")
    print("\n| measure | value |\n| --- | --- |")
    print(f"| slowest schedule / median | {max(ours) / median(ours):.1f} |")
    if against:
        print(f"| `analyze` at {against} / here | {releases.speed_up(against, [warm_up, *schedules]):.2f} |")
    if with_calls:
        # Otherwise one call in a hundred pays for a pass of the collector over all that SymPy has built.
        gc.collect()
        gc.freeze()
        for label, value in (*calls.all_ratios(schedules, median(ours), seed), *grading.scaling()):
            print(f"| {label} | {value} |")
        print("\n| command | units |\n| --- | --- |")
        for label, value in commands.all_units():
            print(f"| {label} | {value} |")


main()
