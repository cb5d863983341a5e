"""The CMU Movie Summary Corpus (Bamman et al. 2013): plots in one file, titles and genres in another, no headers."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from limeade_core.errors import LimeadeError
from limeade_core.ingest import limits
from limeade_core.ingest.formats import naming
from limeade_core.ingest.source import encoding

MOST_BYTES = 200 * 10**6  # the whole corpus's larger file has 76 MB
STARTS = {"plots": r"\d+\t[^\t\n]*\w [^\t\n]*(\n\s*\d+\t[^\t\n]*(\n|$)|\s*$)", "films": r"\d+\t/m/\w+\t"}


@contextmanager
def joined(paths: Sequence[Path]) -> Iterator[dict[Path, Path | None]]:
    """What to import in place of each of the corpus's files: one file of JSON lines for both. Empty for other files."""
    found = {kind: path for path in paths if (kind := _kind(path))}
    if len(found) == 1:
        raise LimeadeError(
            f"{next(iter(found.values())).name} looks like half of the CMU Movie Summary Corpus. Import "
            "plot_summaries.txt and movie.metadata.tsv together, as they were distributed, "
            "or give the file a header. Nothing was imported."
        )
    if not found:
        yield {}
        return
    films = {film["id"]: film for film in (_film(found["films"], *row) for row in _rows(found["films"], 9))}
    with TemporaryDirectory() as folder:
        both = Path(folder, found["plots"].name)
        with both.open("w", encoding="ascii") as file:
            for _, (key, plot) in _rows(found["plots"], 2):
                film = films.get(key, {"id": key, "title": f"Film {key}"})
                print(json.dumps(film | {"abstract": re.sub(r"\{\{[^{}]*\}\}", "", plot).strip()}), file=file)
        yield {found["plots"]: both, found["films"]: None}


def _kind(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        # Digits and tabs are all that is looked for, whatever marks and zeros the encoding adds.
        head = file.read(2**16).decode("ascii", "ignore").replace("\0", "").lstrip()
    return next((kind for kind, start in STARTS.items() if re.match(start, head)), None)


def _rows(path: Path, fields: int) -> Iterator[tuple[int, list[str]]]:
    with naming(path.name):
        limits.check(path.stat().st_size, MOST_BYTES, "bytes for this format")
        data = path.read_bytes()
        text = data.decode(encoding(data))
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        cells = [cell.strip() for cell in line.split("\t", fields - 1)]
        if len(cells) == fields and cells[0].isdigit():
            yield number, cells
        elif line.strip():
            raise LimeadeError(
                f"Cannot import {path.name}: line {number} lacks an id or its {fields} fields."
            )


def _film(path: Path, number: int, cells: list[str]) -> dict[str, Any]:
    try:
        genres = list(json.loads(cells[8]).values())
    except (ValueError, AttributeError) as error:
        raise LimeadeError(
            f"Cannot import {path.name}: the genres on line {number} are not a JSON object."
        ) from error
    return {"id": cells[0], "title": cells[2], "year": cells[3][:4], "categories": genres}
