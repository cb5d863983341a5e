"""`limeade app`."""

import os
from pathlib import Path

import click

from limeade_app import ROOT
from limeade_app.cli.base import cli, store_option

port_option = click.option(
    "--port", type=click.IntRange(1, 65535), help="The first free one from 8501 if not given."
)


def serve(store: Path, port: int | None, script: Path = ROOT / "app.py") -> None:
    """Become the Streamlit server. The address is given here, so that no other setting can widen it."""
    from streamlit.web.cli import main

    os.environ["LIMEADE_STORE"] = str(store.expanduser().resolve())
    options = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    main(["run", str(script), *options, *([f"--server.port={port}"] if port else [])], prog_name="streamlit")


@cli.command()
@store_option
@port_option
def app(store: Path, port: int | None) -> None:
    """Open the dashboard."""
    serve(store, port)
