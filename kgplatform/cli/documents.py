"""Commands that add documents to a domain and take them out."""

import click

COMMANDS: list[click.Command] = []
