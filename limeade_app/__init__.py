"""What people touch: the command line, charts, shared widgets and the report."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
"""Where app.py, pages/ and data/sample/ are: inside the package in a wheel, beside it in a checkout."""

DEFAULT_STORE = "data/store"
GENERATED = "Generated sample: the papers are made up and the readers are simulated."
