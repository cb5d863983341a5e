"""CSV in which no cell becomes a formula."""

import pandas as pd

# Text that already starts with apostrophes before such a character gets one more, so that reading can undo it.
FORMULA = r"^('*[=+\-@\t\r])"


def to_csv(frame: pd.DataFrame) -> str:
    safe = frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))
    safe = safe.replace(FORMULA, r"'\1", regex=True)
    safe.columns = safe.columns.astype(str).str.replace(FORMULA, r"'\1", regex=True)
    return safe.to_csv(index=False, lineterminator="\n")
