"""People's files and services into a store, and out again."""

from limeade_core.ingest.importer import import_files
from limeade_core.ingest.options import Options
from limeade_core.ingest.receipt import Receipt

__all__ = ["Options", "Receipt", "import_files"]
