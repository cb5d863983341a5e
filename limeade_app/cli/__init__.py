"""The `limeade` command. Each module here adds commands to it, and imports heavy code only inside them."""

import pkgutil
from importlib import import_module

import click

from limeade_app.cli.base import cli


def commands() -> click.Group:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return cli


def main() -> None:
    commands()(prog_name="limeade")
