"""`limeade demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from limeade_app import ROOT
from limeade_app.cli.app import port_option, serve
from limeade_app.cli.base import ProgressBar, cli, say
from limeade_core.errors import LimeadeError


@cli.command()
@click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    default="data/demo",
    help="The sample's own folder. LIMEADE_STORE, which names your data, is not used.",
)
@click.option("--encoder", help="As for `limeade import`; lsa needs no download.")
@port_option
@click.option("--no-open", is_flag=True, help="Build the sample and stop.")
def demo(store: Path, encoder: str | None, port: int | None, no_open: bool) -> None:
    """Open the dashboard on a generated sample, which is built the first time."""
    from limeade_core.store import Store

    opened = Store.open(store)
    if not opened.get("sample_built") or encoder not in (None, opened.get("sample_built")):
        _build(opened.path, encoder)
    if no_open:
        say(f"The generated sample is in {store}.")
    else:
        serve(store, port)


def _build(store: Path, encoder: str | None) -> None:
    """Every step can be repeated, so a build that was killed goes on from where it stopped."""
    from limeade_core.images.album import Album
    from limeade_core.library import Library
    from simulations import runs
    from simulations.replay import ReplaySettings
    from simulations.sample import generate
    from simulations.tradeoff import TradeoffSettings

    progress = ProgressBar()
    library = Library.open(store, progress=progress)
    is_untouched = library.is_empty and library.feeds().empty and not Album(library.store).folder.exists()
    if not library.generated and not is_untouched:
        raise LimeadeError(f"{store} holds data of your own. Give --store a new folder for the sample.")
    say("Building the generated sample. This happens once.")
    library.store.set("generated", True)
    papers, log = generate(ROOT / "data/sample/wording.toml")
    with TemporaryDirectory() as folder:
        files = [Path(folder, "sample-papers.parquet"), Path(folder, "sample-log.parquet")]
        papers.to_parquet(files[0])
        log.to_parquet(files[1])
        library.import_files(files, encoder=encoder, generated=True, progress=progress)
    library.facets.learn(progress=progress)
    for settings in (ReplaySettings(), TradeoffSettings()):
        runs.run(library, settings, progress=progress)
    library.store.set("sample_built", encoder or "default")
