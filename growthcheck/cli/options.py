"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from growthcheck.cli.process import hyphenated
from growthcheck.errors import InputError
from growthcheck.srm.inputs import SLOTS
from growthcheck.srm.slots import Slot

F = TypeVar("F", bound=Callable[..., Any])

PICTURES = (".png", ".svg", ".pdf")


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _once(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """Click would keep the last of two values in silence, and -M for -m is an easy slip."""
    if values[1:]:
        raise InputError(f"{option.opts[0]} is given {len(values)} times; give it once")
    return values[0] if values else None


def _formula(slot: Slot) -> Callable[[F], F]:
    dashes = "-" if len(slot.keyword) == 1 else "--"
    spellings = filter(None, (slot.flag, dashes + hyphenated(slot.keyword), slot.keyword))
    return click.option(*spellings, metavar="FORMULA", multiple=True, callback=_once, help=slot.help)


def _definitions(
    ctx: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> dict[str, str] | None:
    found: dict[str, str] = {}
    for value in values:
        name, sign, formula = (part.strip() for part in value.partition("="))
        if not (name and sign and formula):
            raise InputError(f"--let takes NAME=FORMULA, as in --let 'p=n^2', not '{value}'")
        if name in found:
            raise InputError(f"--let defines {name} twice")
        found[name] = formula
    return found or None


def _picture(ctx: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() not in PICTURES:
        raise InputError(f"--plot: the file's name must end in {', '.join(PICTURES)}, not '{path.name}'")
    return path


names = _together(
    click.option(
        "--let",
        metavar="NAME=FORMULA",
        multiple=True,
        callback=_definitions,
        help="Name a sequence, or fix a parameter. Repeatable.",
    ),
    click.option(
        "--assume",
        metavar="CONDITION",
        multiple=True,
        callback=lambda ctx, option, values: list(values) or None,
        help="Restrict letters: '0 < a < 1', 'b real', 's <= p/2', 'log p = o(n)'. Repeatable.",
    ),
    click.option(
        "--free",
        metavar="LETTERS",
        multiple=True,
        callback=lambda ctx, option, values: list(values) or None,
        help="Letters that stand for any positive sequence: p,s. Repeatable.",
    ),
)

schedule = _together(*map(_formula, SLOTS.values()), names)


def single(*spellings: str, **settings: Any) -> Callable[[F], F]:
    """An option with a text for its value, which may be given only once."""
    return click.option(*spellings, multiple=True, callback=_once, **settings)


var = single("--var", metavar="VARIABLE", help="The variable, such as k or 'eps -> 0'. Without it: n.")
over = click.option(
    "--over",
    metavar="RANGE",
    multiple=True,
    required=True,
    help="A letter that varies: h, '0 < h <= 1/n' or 'k in 1..n'. Up to three.",
)
format = click.option(
    "--format",
    type=click.Choice(["text", "json", "markdown", "latex"]),
    default="text",
    metavar="FORMAT",
    help="text (the default), json, markdown or latex.",
)
steps = click.option("--steps", is_flag=True, help="Add the derivation.")


def plot(what: str) -> Callable[[F], F]:
    return click.option(
        "--plot",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_picture,
        help=f"Draw {what} (PNG, SVG or PDF).",
    )
