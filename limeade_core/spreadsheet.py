"""CSV in which no cell becomes a formula."""

import pandas as pd

# Text that already starts with apostrophes before such a character gets one more, so that reading can undo it.
FORMULA = r"'*[=+\-@\t\r]"


def _replace(frame: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))
    for place, (_, cells) in enumerate(frame.items()):
        if isinstance(cells.dtype, pd.StringDtype):
            frame.isetitem(place, cells.str.replace(pattern, replacement, regex=True))
        elif cells.dtype == object:
            frame.isetitem(place, cells.replace(pattern, replacement, regex=True))
    return frame


def to_csv(frame: pd.DataFrame, *, header: bool = True) -> str:
    safe = _replace(frame, f"^({FORMULA})", r"'\1")
    safe.columns = safe.columns.astype(str).str.replace(f"^({FORMULA})", r"'\1", regex=True)
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def unescaped(frame: pd.DataFrame) -> pd.DataFrame:
    """The cells as they were before `to_csv`."""
    return _replace(frame, f"^'({FORMULA})", r"\1")
