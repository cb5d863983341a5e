"""What all commands share: errors, options, output and progress."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from limeade_app import DEFAULT_STORE
from limeade_core.errors import LimeadeError

if TYPE_CHECKING:
    import pandas as pd

    from limeade_core.library import Library


class PlainErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on `| head`
        except (LimeadeError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=PlainErrors, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="limeade")
def cli() -> None:
    """Give a recommender advice on its explanations, and measure what the advice is worth."""


store_option = click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_STORE,
    envvar="LIMEADE_STORE",
    show_envvar=True,
    help="The store's folder.",
)
format_option = click.option(
    "--format", "output", type=click.Choice(["table", "csv", "json"]), default="table"
)


class CommaList(click.ParamType):
    name = "a,b,..."

    def __init__(self, item: Callable[[str], Any] = str) -> None:
        self.item = item

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple:
        if isinstance(value, tuple):
            return value
        try:
            return tuple(self.item(part.strip()) for part in value.split(",") if part.strip())
        except ValueError:
            self.fail(f"{value!r} is not a comma-separated list of {self.item.__name__} values", param, ctx)


def existing_library(store: Path) -> "Library":
    """For commands that only read, where a mistyped folder should not become a new store."""
    from limeade_core.library import Library
    from limeade_core.store import Store

    if not Store(store.expanduser()).file.exists():
        raise LimeadeError(
            f"There is no store in {store}. Make one with `limeade import`, or try `limeade demo`."
        )
    return Library.open(store, progress=ProgressBar())


def say(message: str) -> None:
    """Words for people go to stderr, which leaves stdout to the results."""
    click.echo(message, err=True)


def print_frame(frame: "pd.DataFrame", output: str) -> None:
    from limeade_core.spreadsheet import to_csv

    if output == "csv":
        click.echo(to_csv(frame), nl=False)
    elif output == "json":
        click.echo(frame.to_json(orient="records", indent=1, date_format="iso", force_ascii=False))
    elif frame.empty:
        say("No rows.")
    else:
        frame = frame.astype(dict.fromkeys(frame.select_dtypes("Int64"), "str"))  # or a blank reads <NA>
        click.echo(frame.to_string(index=False, float_format="{:.3f}".format, na_rep=""))


class ProgressBar:
    """A `Progress` on stderr. In a background job it also keeps the file that the page watches."""

    def __init__(self) -> None:
        self.task = ""
        self.bar: Any = None

    def __call__(self, task: str, done: int, total: int) -> None:
        from tqdm import tqdm

        if watched := os.environ.get("LIMEADE_PROGRESS_FILE"):
            draft = Path(f"{watched}.new")
            draft.write_text(json.dumps([task, done, total]))
            draft.replace(watched)
            return
        if task != self.task or self.bar.disable:
            if self.bar is not None:
                self.bar.close()
            interval = 0.1 if sys.stderr.isatty() else 5
            self.task = task
            self.bar = tqdm(desc=task, total=total, initial=done, mininterval=interval, delay=0.3)
        self.bar.update(done - self.bar.n)
        if done >= total:
            self.bar.close()
