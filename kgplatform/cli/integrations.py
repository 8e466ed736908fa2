"""Commands that hand a domain to other tools, back it up, and check the set-up."""

import os
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from kgplatform.cli.options import PATH, json_option, knowledge_base
from kgplatform.cli.output import print_json, say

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


COMMANDS = [bloom, completion]
