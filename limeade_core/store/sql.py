"""People's own queries."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.store import views
from limeade_core.store.database import Store, connect


def query(store: Store, text: str) -> pd.DataFrame:
    """One SELECT, which can reach no other file. It runs on a copy, so that feeds never wait for it."""
    with TemporaryDirectory() as folder:
        with store.lock:
            for file in [store.file, *store.path.glob(f"{store.file.name}.wal*")]:
                shutil.copy(file, folder)
        copy = Path(folder, store.file.name)
        try:
            with connect(copy, read_only=True, enable_external_access=False) as connection:
                statements = connection.extract_statements(text)
                if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                    raise LimeadeError(
                        "Give one query that only reads, such as: SELECT * FROM ratings LIMIT 5"
                    )
                views.create(connection)
                return connection.execute(statements[0]).df()
        except duckdb.Error as error:
            raise LimeadeError(f"The query failed. {error}") from error
