"""`limeade app`."""

import os
from pathlib import Path

import click

from limeade_app import ROOT
from limeade_app.cli.base import cli, say, store_option

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"

port_option = click.option(
    "--port", type=click.IntRange(1, 65535), help="The first free one from 8501 if not given."
)


def serve(
    store: Path,
    port: int | None,
    script: Path = ROOT / "app.py",
    *,
    address: str = LOOPBACK,
    secrets: Path | None = None,
) -> None:
    """Become the Streamlit server. The address is given here, so that no other setting can widen it."""
    from streamlit.web.cli import main

    os.environ["LIMEADE_STORE"] = str(store.expanduser().resolve())
    options = {
        "server.address": address,
        "server.port": port,
        "server.enableCORS": "true",
        "browser.gatherUsageStats": "false",
        # Left to find an address to print, Streamlit asks a service on the internet.
        "browser.serverAddress": "localhost" if address in (EVERYWHERE, "::") else None,
        "secrets.files": secrets,
    }
    main(
        ["run", str(script), *(f"--{name}={value}" for name, value in options.items() if value)],
        prog_name="streamlit",
    )


@cli.command()
@store_option
@port_option
@click.option(
    "--share", is_flag=True, help="Listen on every interface. Whoever has not signed in is read-only."
)
@click.option("--address", help="Listen here instead. Any address but loopback implies read-only visitors.")
@click.option(
    "--secrets",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The TOML file with the editors and the sign-in provider.  [default: .streamlit/secrets.toml]",
)
def app(store: Path, port: int | None, share: bool, address: str | None, secrets: Path | None) -> None:
    """Open the dashboard."""
    if share:
        os.environ["LIMEADE_SHARE"] = "1"
        say("Shared: whoever can reach this port sees results and aggregates. Editors must sign in.")
    serve(store, port, address=address or (EVERYWHERE if share else LOOPBACK), secrets=secrets)
