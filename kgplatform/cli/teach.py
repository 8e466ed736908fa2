"""Commands for students, teachers and authors."""

import click

COMMANDS: list[click.Command] = []
