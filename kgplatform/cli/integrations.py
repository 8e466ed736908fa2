"""Commands that hand a domain to other tools, and check the set-up."""

import click

COMMANDS: list[click.Command] = []
