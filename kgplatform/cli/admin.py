"""Commands that back up the database, check the set-up and set up the shell."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Argument, confirm
from typer.completion import get_completion_script  # type: ignore[attr-defined]

from kgplatform.cli import options
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.output import print_json, print_table, say
from kgplatform.core.errors import KgError, UsageError

Shell = Literal["bash", "zsh", "fish"]


def backup(
    file: Annotated[Path, Argument(help="The file to write.")],
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write the managed server's whole database to a file."""
    size = knowledge_base().backup(file, overwrite=force).stat().st_size
    if as_json:
        print_json({"file": file, "bytes": size})
    else:
        say(f"Wrote {file} ({size / 1e6:,.1f} MB).")


def restore(
    file: Annotated[Path, Argument(help="A file from `kg backup`.")],
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Replace the managed server's whole database with a backup."""
    from kgplatform.runtime.backups import require_dump

    kb = knowledge_base()
    require_dump(file)
    if not yes:
        if not sys.stdin.isatty():
            raise UsageError("There is no terminal to ask in. To restore it, add --yes.")
        question = f"Replace every domain, and all else in {kb.server.data}, with {file}?"
        confirm(question, abort=True, err=True)
    domains = kb.restore(file)
    if as_json:
        print_json({"domains": domains})
    else:
        say(f"Restored {', '.join(row['name'] for row in domains) or 'a database with no domain'}.")


def doctor(as_json: options.Json = False) -> None:
    """Check the set-up. Exits 1 if something is broken."""
    checks = knowledge_base().doctor()
    failed = [row["check"] for row in checks if row["status"] == "failed"]
    if as_json:
        print_json({"ok": not failed, "checks": checks})
    else:
        print_table(["Check", "Status", "Detail"], (row.values() for row in checks))
    if failed:
        raise KgError(f"These checks failed: {', '.join(failed)}.")


def completion(
    shell: Annotated[Shell | None, Argument(help="By default, the one in $SHELL.")] = None,
    as_json: options.Json = False,
) -> None:
    """Print a shell's completion script.

    In ~/.bashrc: eval "$(kg completion bash)"
    """
    name = shell or Path(os.environ.get("SHELL", "")).name
    if name not in get_args(Shell):
        raise UsageError(f"Name the shell: {', '.join(get_args(Shell))}.")
    script = get_completion_script(prog_name="kg", complete_var="_KG_COMPLETE", shell=name)
    if as_json:
        print_json({"shell": name, "script": script})
    else:
        say(script)
