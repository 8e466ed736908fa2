"""Commands that show a domain or serve it."""

import re
from pathlib import Path

import click

from kgplatform.cli.options import PATH, domain_option, json_option, knowledge_base
from kgplatform.cli.output import print_json, say


@click.command()
@click.argument("name", required=False)
@domain_option
@click.option("--ask", "question", metavar="QUESTION", help="Draw the answer to this.")
@click.option("--around", multiple=True, metavar="NAME", help="Draw this node and its neighbours.")
@click.option("--schema", is_flag=True, help="Draw the labels and relationship types.")
@click.option("--out", type=PATH, help="An .html or .svg file. By default DOMAIN.html.")
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
@json_option
def viz(
    name: str | None,
    domain: str | None,
    question: str | None,
    around: tuple[str, ...],
    schema: bool,
    out: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Write a domain or an answer as one HTML file, which needs no server."""
    kb, domain = knowledge_base(), name or domain
    answer = None if question is None else kb.ask(question, domain)
    if answer is not None and answer.status != "answered":
        raise click.ClickException(f"There is nothing to draw. {answer.text}")
    picture = kb.viz(domain, answer=answer, around=around, schema=schema)
    default = Path(re.sub(r"[^\w-]+", "-", picture.title) + ".html")
    file = picture.write(out or default, overwrite=force)
    if as_json:
        print_json({"files": [file]})
    else:
        say(f"Wrote {file}. {picture.caption}.")


COMMANDS = [viz]
