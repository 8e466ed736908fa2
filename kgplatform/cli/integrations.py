"""Commands that hand a domain to other tools, back it up, and check the set-up."""

import os
import sys
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from kgplatform.cli.options import PATH, json_option, knowledge_base
from kgplatform.cli.output import print_json, print_table, say

_SHELLS = ("bash", "zsh", "fish")

_force = click.option("--force", is_flag=True, help="Replace what is already there.")


@click.command()
@click.argument("domain")
@click.option("--out", required=True, type=PATH, help="The folder to write to.")
@_force
@json_option
def bloom(domain: str, out: Path, force: bool, as_json: bool) -> None:
    """Write a Bloom perspective, and a style and scripts for Neo4j Browser."""
    files = knowledge_base().bloom(domain, out, overwrite=force)
    if as_json:
        print_json({"files": files})
        return
    perspective, style, *scripts = files
    say(f"Wrote {perspective}: import it in Bloom's list of perspectives.")
    say(f"Wrote {style} and {len(scripts)} scripts in {scripts[0].parent}: drop them on Browser.")


@click.command()
@click.argument("file", type=PATH)
@_force
@json_option
def backup(file: Path, force: bool, as_json: bool) -> None:
    """Write the managed server's whole database to a file."""
    size = knowledge_base().backup(file, overwrite=force).stat().st_size
    if as_json:
        print_json({"file": file, "bytes": size})
    else:
        say(f"Wrote {file} ({size / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=PATH)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
def restore(file: Path, yes: bool, as_json: bool) -> None:
    """Replace the managed server's whole database with a backup."""
    from kgplatform.runtime.backups import require_dump

    kb = knowledge_base()
    require_dump(file)
    if not yes:
        if not sys.stdin.isatty():
            raise click.UsageError("There is no terminal to ask in. To restore it, add --yes.")
        question = f"Replace every domain, and all else in {kb.server.data}, with {file}?"
        click.confirm(question, abort=True, err=True)
    domains = kb.restore(file)
    if as_json:
        print_json({"domains": domains})
    else:
        say(f"Restored {', '.join(row['name'] for row in domains) or 'a database with no domain'}.")


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the set-up. Exits 1 if something is broken."""
    checks = knowledge_base().doctor()
    failed = [row["check"] for row in checks if row["status"] == "failed"]
    if as_json:
        print_json({"ok": not failed, "checks": checks})
    else:
        print_table(["Check", "Status", "Detail"], (row.values() for row in checks))
    if failed:
        raise click.ClickException(f"These checks failed: {', '.join(failed)}.")


@click.command()
@click.argument("shell", type=click.Choice(_SHELLS), required=False)
@json_option
@click.pass_context
def completion(context: click.Context, shell: str | None, as_json: bool) -> None:
    """Print a shell's completion script, by default for $SHELL.

    In ~/.bashrc: eval "$(kg completion bash)"
    """
    shell = shell or Path(os.environ.get("SHELL", "")).name
    if not (completer := get_completion_class(shell)):
        raise click.UsageError(f"Name the shell: {', '.join(_SHELLS)}.")
    script = completer(context.find_root().command, {}, "kg", "_KG_COMPLETE").source()
    if as_json:
        print_json({"shell": shell, "script": script})
    else:
        click.echo(script)


COMMANDS = [bloom, backup, restore, doctor, completion]
