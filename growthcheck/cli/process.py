"""How the command behaves as a process: its arguments, its output and its exit status."""

from __future__ import annotations

import io
import json
import os
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any, NoReturn, TextIO

import click

import growthcheck as gc
from growthcheck.errors import InputError
from growthcheck.present.glyphs import in_ascii, printable

# What follows the first letter of a formula such as -m/n or -min(1, m), and hardly starts an option's value.
_REST_OF_FORMULA = re.compile(r"[-+*/^·!_\s]|(in|ax|od)\(")
# A prime never starts a formula, so a single quote there is one that the shell has left in.
_OPENING_QUOTE = re.compile(r"([^=]*=)?'|-[MKdm]'.+'$")


class Status(IntEnum):
    ANSWERED = 0
    DOES_NOT_HOLD = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    # What a shell reports for a process that SIGINT or SIGPIPE has ended.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def hyphenated(name: str) -> str:
    """Python's log_cover and sample_size are understood as well."""
    return name.replace("_", "-")


class Command(click.Command):
    """A command whose arguments may be formulas that start with a minus sign."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and any(map(_OPENING_QUOTE.match, args)):
            raise InputError(
                "an argument starts with a single quote, which the shell has left in, as cmd.exe does; "
                'use double quotes, as in "n^2"'
            )
        takes_formulas = any(isinstance(p, click.Argument) and p.type is click.STRING for p in self.params)
        return super().parse_args(ctx, self._sorted(ctx, args) if takes_formulas else args)

    def _sorted(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The options with their values, then --, then everything else.

        A word such as -m/n could be either. It is a formula only if the command has no other.
        """
        known = {name: p for p in self.get_params(ctx) if isinstance(p, click.Option) for name in p.opts}
        options: list[str] = []
        others: list[str] = []
        either: list[str] = []
        rest = iter(args)
        for arg in rest:
            is_joined = arg[:2] in known and not known[arg[:2]].is_flag
            option = known.get(hyphenated(arg))
            if arg == "--":
                others += rest
            elif option and not option.is_flag:
                value = next(rest, None)
                if value is None:
                    return [*options, arg]
                options += (arg, value)
            elif is_joined and _REST_OF_FORMULA.match(arg, 2):
                either.append(arg)
            elif option or arg.startswith("--") or is_joined:
                options.append(arg)
            else:
                others.append(arg)
        options, others = (options + either, others) if others else (options, either)
        return [*options, "--", *others] if others else options


class Program(click.Group):
    """Commands in the order in which they are defined, none of which ends in a traceback."""

    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, *args: Any, **settings: Any) -> Any:
        # On Windows click would take the formula 2*n for a pattern of file names.
        settings["windows_expand_args"] = False
        with _standard_streams():
            return super().main(*args, **settings)

    def make_context(self, *args: Any, **settings: Any) -> click.Context:
        with _failures_reported():
            return super().make_context(*args, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_reported():
            return super().invoke(ctx)


@contextmanager
def _standard_streams() -> Iterator[None]:
    """A stream that was closed from the start, or has failed since, discards what it is given."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.StringIO())
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                # Python flushes once more as it exits, and would change the status if that failed.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def _failures_reported() -> Iterator[None]:
    """Every failure ends in its own status, even if its message cannot be written."""
    try:
        yield
    except click.exceptions.Exit:
        raise
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        raise click.exceptions.Exit(error.exit_code) from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(Status.INTERRUPTED) from None
    except BrokenPipeError:
        raise click.exceptions.Exit(Status.PIPE_CLOSED) from None
    except (InputError, OSError) as error:
        fail(str(error), Status.BAD_INPUT)
    except Exception as error:
        fail(f"growthcheck failed, which is its own fault and worth reporting: {error!r}", Status.UNKNOWN)


def _shows_unicode(stream: TextIO) -> bool:
    return (stream.encoding or "utf-8").lower().startswith("utf")


def _width(stream: TextIO) -> int:
    """The columns to fill: those of COLUMNS or of the terminal, and never more than in a file."""
    from growthcheck.present.text import NARROWEST, WIDTH

    columns = 0
    with suppress(OSError, ValueError):
        columns = os.get_terminal_size(stream.fileno()).columns
    with suppress(KeyError, ValueError):
        columns = int(os.environ["COLUMNS"])
    return max(NARROWEST, min(columns, WIDTH)) if columns > 0 else WIDTH


def fail(message: str, status: Status) -> NoReturn:
    """An indented line quotes the input or points into it, so it is not wrapped."""
    for row in f"Error: {message}".split("\n"):
        shown = printable(row) if _shows_unicode(sys.stderr) else in_ascii(printable(row))
        if not row.startswith(" "):
            shown = textwrap.fill(shown, _width(sys.stderr), break_on_hyphens=False)
        with suppress(OSError):
            click.echo(shown, err=True)
    raise click.exceptions.Exit(status)


def show(
    answers: Sequence[gc.Answer], format: str, steps: bool = False, stream: TextIO | None = None
) -> None:
    """Print answers of one kind. In JSON a single one is an object, and several are a list."""
    from growthcheck.answers.base import data, render
    from growthcheck.present.text import Console

    stream = stream or sys.stdout
    unicode = _shows_unicode(stream)
    if format == "json":
        plain = [data(answer, steps=steps) for answer in answers]
        output = json.dumps(plain if plain[1:] else plain[0], indent=2)
    else:
        colour = stream.isatty() and not os.environ.get("NO_COLOR")
        output = render(
            answers,
            format,
            steps=steps,
            console=Console(colour=colour, unicode=unicode, width=_width(stream)),
        )
    click.echo(output if unicode else output.encode("ascii", "xmlcharrefreplace").decode(), file=stream)
