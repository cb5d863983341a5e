"""How a file would be read, before it is."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.ingest import cells, columns, formats
from limeade_core.ingest.options import Options


@dataclass(frozen=True)
class Preview:
    rows: pd.DataFrame
    """The first few, as text under the file's own headers."""
    fields: columns.Columns
    """The columns that each field would be read from."""


def preview(path: Path, options: Options, count: int = 5) -> Preview:
    with formats.opened(path, options) as (_, batches):
        batch = next((batch for batch in batches if len(batch)), None)
        if batch is None:
            raise LimeadeError("it has no rows that can be read.")
    return Preview(
        batch.head(count).map(lambda cell: cells.text(cell)[:300]), columns.guess(batch, options.mapping)
    )
