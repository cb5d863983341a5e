"""Other programs' exports and awkward files, each against the result that its folder lists for it."""

import csv
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import pandas as pd

from limeade_app.cli.base import print_frame
from limeade_core import Library, LimeadeError
from limeade_core.ingest import export
from limeade_core.store import events
from limeade_core.store.history import fold


class Imported:
    """Files in a new store, one after another."""

    def __init__(self, folder: str, *files: Path) -> None:
        self.library, self.file, self.told = Library.open(folder), files[-1], ""
        try:
            for file in files:
                self.told = "\n".join(map(str, self.library.import_files([file], index=False)))
        except LimeadeError as error:
            self.told = str(error)
        self.log = events.of_feed(self.library.store, "7") + events.of_feed(self.library.store, "mine")

    def papers(self, name: str = "title") -> list[Any]:
        return export.papers(self.library.store)[name].to_pylist()

    def has(self, *titles: str) -> bool:
        return self.papers() == list(titles) and all(self.papers("abstract"))

    def refused(self, *words: str) -> bool:
        return not self.log and all(word in self.told for word in ("Nothing was imported", *words))


def _markup(got: Imported) -> bool:
    _, (_, title, abstract) = csv.reader(got.file.read_text().splitlines())
    export.write(export.papers(got.library.store), "csv", written := io.BytesIO())
    cells = [cell for row in csv.reader(written.getvalue().decode().splitlines()) for cell in row]
    is_safe = not any(cell.startswith(tuple("=+-@")) for cell in cells)
    return got.has(title) and got.papers("abstract") == [abstract] and is_safe


def _changed_mind(got: Imported) -> bool:
    kept = len(got.log) == 4 and "9999.99999" in got.told
    late = got.library.store.path / "late.csv"
    late.write_text("id,title\n9999.99999,Delta\n")
    got.library.import_files([late], encoder="lsa")
    return kept and got.library.states()["7"].ratings == {"2301.10000": -1, "0704.0001": -1, "9999.99999": 1}


def _spreadsheet(got: Imported) -> bool:
    state = fold(got.log)
    days = [f"{event.time:%d %B}" for event in got.log]
    thumbs = [*state.ratings.values(), state.advice["text one"].label]
    return thumbs == [1, -1, 1] and days == ["13 March", "14 March", "14 March"]


AWKWARD: dict[str, Callable[[Imported], bool]] = {
    "bom.csv ieee_header.csv sep_hint.csv medline.ris": lambda got: got.has("Alpha"),
    "bom.ris cochrane.ris mixed_ti_t1.ris no_final_er.ris": lambda got: got.has("Alpha", "Beta"),
    "py_slashes.ris": lambda got: got.has("Alpha", "Beta") and got.papers("year")[0] == 2020,
    "empty_tag.ris": lambda got: got.has("Alpha") and got.papers("abstract") == ["Text one"],
    "cp1252.ris": lambda got: got.has("A “quoted” title"),
    "cyrillic.csv": lambda got: len(set(got.papers())) == 3,
    "dup_one_abstract.csv": lambda got: got.has("Alpha") and "1 merged" in got.told,
    "same_no_abstract.csv": lambda got: len(got.papers()) == 2,
    "na_title.csv": lambda got: got.has("Null", "NA", "None"),
    "one_column.csv": lambda got: len(got.papers()) == 2 and "lack abstracts" in got.told,
    "numeric_ids.csv": lambda got: got.papers("paper_id") == ["2301.10000", "2301.1", "0704.0001"],
    "title_row.csv": lambda got: got.papers("paper_id") == ["2301.10000"],
    "markup.csv": _markup,
    "endnote_tagged.ris": lambda got: got.refused("EndNote's tagged format", "Export RIS"),
    "open_quote.csv": lambda got: got.refused("line 2"),
    "log_changed_mind.csv": _changed_mind,
    "log_spreadsheet.csv": _spreadsheet,
    "log_ambiguous_dates.csv": lambda got: got.refused("day and month", "--date-order"),
    "log_stars.csv": lambda got: got.refused("scale", "--threshold"),
}


def results(data: Path) -> Iterator[tuple[str, bool]]:
    for expected in pd.read_csv(data / "exports/EXPECTED.csv").itertuples():
        with TemporaryDirectory() as folder:
            got = Imported(folder, data / "exports" / expected.file)
            yield f"exports/{expected.file}", len(got.papers()) == expected.records
    checks = {name: check for names, check in AWKWARD.items() for name in names.split()}
    for file in sorted(set(data.glob("awkward/*")) - {data / "awkward/EXPECTED.md"}):
        papers = [file.with_name("numeric_ids.csv")] * file.name.startswith("log_")
        with TemporaryDirectory() as folder:
            yield f"awkward/{file.name}", checks[file.name](Imported(folder, *papers, file))


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    table = pd.DataFrame(results(data), columns=["file", "as_expected"])
    click.echo(f"{table.as_expected.sum()} of {len(table)} files give their expected result.")
    if not table.as_expected.all():
        print_frame(table[~table.as_expected], "table")
        raise SystemExit(1)


if __name__ == "__main__":
    main()
