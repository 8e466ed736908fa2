"""Commands that show a domain or serve it."""

import click

COMMANDS: list[click.Command] = []
