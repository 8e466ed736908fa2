"""Commands that build new learning graphs."""

import click

COMMANDS: list[click.Command] = []
