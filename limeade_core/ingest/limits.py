"""How much one file may hold. Sizes are after decompression."""

from limeade_core.errors import LimeadeError

STREAMED_BYTES = 20 * 10**9
"""CSV, TSV, JSON Lines, Parquet, RIS and PubMed text, which are read a piece at a time."""
WHOLE_BYTES = 10**9
"""A JSON document, BibTeX, XML and workbooks, which are held in memory."""
ROWS = 20_000_000
LINE = 50_000_000
FIELD = 1_000_000
NAME = 1_000
"""An id or a term."""


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimeadeError(f"it is past the limit of {limit:,} {what}.")
