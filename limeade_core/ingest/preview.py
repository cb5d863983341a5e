"""A look at a file before it is imported."""

from pathlib import Path

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.ingest import cells, formats
from limeade_core.ingest.options import Options


def preview(path: Path, sheet: str | None = None) -> pd.DataFrame:
    """The first rows, as text under the file's own headers."""
    with formats.opened(path, Options(sheet=sheet)) as (_, batches):
        batch = next((batch for batch in batches if len(batch)), None)
        if batch is None:
            raise LimeadeError("it has no rows that can be read.")
    return batch.head(4).map(lambda cell: cells.text(cell)[:300])
