"""A copy of a store that others are using."""

import shutil
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout

from limeade_core.errors import LimeadeError
from limeade_core.store.database import Store

INDEX = ("index", "embeddings")
TRANSIENT = ("jobs", "checkpoints", "stamp", "*lock", "*.duckdb*", "arxiv.asked", "tmp*")


def back_up(store: Store, target: Path) -> bool:
    """`target` becomes a store of its own, or is not made. Says whether the index is in it."""
    target = target.expanduser().resolve()
    if target.is_relative_to(store.path):
        raise LimeadeError("A backup belongs outside the store's own folder.")
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise LimeadeError(f"{target} already exists. Give the backup a new folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as folder:
        draft, indexed = Store(Path(folder, "store")), True
        draft.path.mkdir()
        # The index goes first, so that it is never ahead of the papers.
        try:
            with FileLock(store.path / "index.lock", timeout=2):
                for name in INDEX:
                    if (store.path / name).exists():
                        shutil.copytree(store.path / name, draft.path / name)
        except Timeout:
            indexed = False
        store.copy_to(draft.file)
        for path in store.path.iterdir():
            if not any(path.match(pattern) for pattern in (*INDEX, *TRANSIENT)):
                (shutil.copytree if path.is_dir() else shutil.copy2)(path, draft.path / path.name)
        shutil.copymode(store.path, draft.path)
        draft.path.replace(target)
    return indexed
