"""How a group of commands reports failures, where that differs from typer's defaults."""

import os
import sys
from contextlib import redirect_stdout
from typing import Any

import typer
from typer.core import TyperGroup

from kgplatform.cli.model import accepts_built_in
from kgplatform.cli.output import say
from kgplatform.core.errors import KgError, NoModelError, UsageError


class _BuiltInAcceptedError(Exception):
    """Ends a command, so that it can be run again with the built-in model."""


class PlainErrorsGroup(TyperGroup):
    """Prints a failure as plain text on stderr, and exits with 1, or with 2 for wrong usage."""

    def main(self, *args: Any, **options: Any) -> Any:
        self.rich_markup_mode = None  # Rich would wrap errors in a box, which breaks long paths.
        try:
            return super().main(*args, **options)
        except _BuiltInAcceptedError:
            os.environ["KG_MODEL"] = "local"
        try:
            return super().main(*args, **options)
        finally:
            del os.environ["KG_MODEL"]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        self.rich_markup_mode = "rich"  # Only the help is drawn in panels.
        super().format_help(ctx, formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Giving no command is wrong usage, so the help that it prints belongs on stderr.
        with redirect_stdout(sys.stdout if args else sys.stderr):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # The reader has gone, and typer exits quietly with 1.
        except KeyboardInterrupt as interrupt:
            say("\n".join(["", *getattr(interrupt, "__notes__", [])]), err=True)
            raise typer.Abort from None  # It exits with 1, where typer would use 130.
        except (KgError, OSError) as error:
            if isinstance(error, NoModelError) and accepts_built_in(error.purpose):
                raise _BuiltInAcceptedError from None
            say(f"Error: {error}", err=True)
            raise typer.Exit(2 if isinstance(error, UsageError) else 1) from error
