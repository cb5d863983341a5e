"""Labels as people write them."""

import math
import unicodedata
from contextlib import suppress

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.ingest.cells import MISSING, each_distinct
from limeade_core.ingest.columns import key
from limeade_core.ingest.options import Options
from limeade_core.ingest.receipt import quoted

UP = "like liked up upvote thumbup thumbsup yes y true t positive pos relevant include included good + 👍"
DOWN = (
    "dislike disliked down downvote thumbdown thumbsdown no n false f negative neg irrelevant notrelevant "
    "exclude excluded bad - 👎"
)
WORDS: dict[str | float, int] = {
    word: label for words, label in ((UP, 1), (DOWN, -1)) for word in words.split()
}
STRAY = 0.01  # of the rows; so few numbers among words, as in a total, cost only their own rows
NONE = 0
"""The row gives no opinion."""


def _spelling(cell: str) -> str | float:
    cell = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("–", "-")
    if cell == "\\N":  # a database's NULL, and no "n"
        return ""
    with suppress(ValueError):
        if math.isfinite(number := float(cell.replace(",", "."))):
            return number
    return key(cell) or cell[:1]


def meanings(given: Options) -> dict[str | float, int]:
    known: dict[str | float, int] = {**WORDS, "none": NONE, "skip": NONE, 1.0: 1, -1.0: -1}
    for label, meaning in given.labels.items():
        if _spelling(str(meaning)) not in known:
            raise LimeadeError(
                f"The label {quoted(label)} can mean like, dislike or none, not {quoted(meaning)}."
            )
    return {_spelling(str(label)): known[_spelling(str(meaning))] for label, meaning in given.labels.items()}


def parse(cells: pd.Series, options: Options, unit: str, *, screening: bool) -> pd.Series:
    """+1, -1 or NONE, and missing where a label is not understood."""
    spelt = {cell: _spelling(cell) for cell in cells.unique()}
    given = meanings(options)
    numbers = {value for value in spelt.values() if isinstance(value, float)} - set(given)
    known: dict[str | float, int] = {**dict.fromkeys(map(key, MISSING), NONE), **WORDS}
    if options.threshold is not None:
        known |= {number: 1 if number >= options.threshold else -1 for number in numbers}
    elif numbers <= {-1, 1} or numbers <= {0, 1}:
        known |= {1.0: 1, 0.0: -1, -1.0: -1}
    elif screening and numbers <= {-1, 0, 1}:
        known |= {1.0: 1, 0.0: -1, -1.0: NONE}  # ASReview's mark for a paper that nobody has seen
    elif cells.isin([cell for cell, value in spelt.items() if value in numbers]).mean() > STRAY:
        odd = (numbers - {-1, 0, 1}) or {0}
        example = cells[cells.isin([cell for cell, value in spelt.items() if value in odd])]
        raise LimeadeError(
            f"its labels take {len(numbers)} numbers from {min(numbers):g} to {max(numbers):g}, "
            f"which is a scale and not a thumb ({unit} {example.index[0]} has {quoted(example.iloc[0])}). "
            "Give the lowest that is a like with --threshold, "
            f"or say what one means with --labels {max(odd):g}=like, =dislike or =none."
        )
    known |= given
    return each_distinct(cells, lambda cell: known.get(spelt[cell]), "Int8")
