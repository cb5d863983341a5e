"""Experiments that are run once and saved, with all that it takes to run them again."""

import json
import shutil
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from functools import lru_cache
from importlib.metadata import version
from typing import Any

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.progress import Progress, silent
from limeade_core.seeds import digest
from limeade_core.store import Store, events
from limeade_core.store import runs as stored
from simulations.audit import AuditSettings, audit
from simulations.replay import ReplaySettings, replay
from simulations.sweep import SweepSettings, sweep
from simulations.tradeoff import TradeoffSettings, tradeoff
from simulations.workers import Workers
from simulations.worth import WorthSettings, worth

EXPERIMENTS: dict[str, tuple[type, Any]] = {
    "replay": (ReplaySettings, replay),
    "tradeoff": (TradeoffSettings, tradeoff),
    "sweep": (SweepSettings, sweep),
    "worth": (WorthSettings, worth),
    "audit": (AuditSettings, audit),
}
"""By the name of the command that runs each."""
LONG = ("sweep", "worth")  # worth a file for each finished feed
VERSION = version("limeade")


@dataclass(frozen=True)
class Run:
    run_id: str
    kind: str
    settings: Any
    fingerprint: str
    generation: int
    version: str
    created: datetime
    stale: bool
    """Whether the papers, the index, the log or LIMEADE's version have changed since."""
    result: pd.DataFrame


def kind_of(settings: Any) -> str:
    return next(kind for kind, (settings_type, _) in EXPERIMENTS.items() if type(settings) is settings_type)


def arguments(settings: Any) -> list[str]:
    """The `limeade` arguments that run exactly this. Each field has an option of its own name."""
    words = [kind_of(settings)]
    for field in fields(settings):
        option, value = "--" + field.name.replace("_", "-"), getattr(settings, field.name)
        if isinstance(value, bool):
            words += [option] * value
        elif value != ():
            words += [option, ",".join(map(str, value)) if isinstance(value, tuple) else str(value)]
    return words


def command(settings: Any) -> str:
    return " ".join(["limeade", *arguments(settings)])


def fingerprint(library: Library) -> str:
    return f"{digest(library.index.about, _log_fingerprint(library.store, library.store.stamp)):016x}"


@lru_cache(maxsize=8)
def _log_fingerprint(store: Store, stamp: str) -> str:
    """It reads the whole log, and a page asks several times."""
    return events.fingerprint(store)


def run(
    library: Library, settings: Any, *, progress: Progress = silent, workers: Workers | None = None
) -> Run:
    """The saved run for these settings and this data, made now if there is none."""
    data = fingerprint(library)
    run_id = _run_id(settings, data)
    if found := load(library, run_id):
        return found
    kind, checkpoints = kind_of(settings), library.store.path / "checkpoints" / run_id
    workers = replace(workers or Workers(progress), checkpoints=checkpoints if kind in LONG else None)
    if (earlier := latest(library, settings)) and earlier.version == VERSION:
        workers = replace(workers, earlier=earlier.result)
    result = EXPERIMENTS[kind][1](library, settings, workers)
    about: dict[str, Any] = {
        "fingerprint": data,
        "generation": library.index.about.generation,
        "version": VERSION,
    }
    saved = stored.save(library.store, run_id, result, kind=kind, settings=_as_json(settings), **about)
    shutil.rmtree(checkpoints, ignore_errors=True)
    if not saved:
        raise LimeadeError("A feed was deleted while this ran. Run it again.")
    return Run(run_id, kind, settings, created=events.now(), stale=False, result=result, **about)


def listing(library: Library) -> pd.DataFrame:
    """Newest first."""
    table = stored.listing(library.store)
    return table.assign(stale=(table.fingerprint != fingerprint(library)) | (table.version != VERSION))


def catalogue(library: Library) -> pd.DataFrame:
    """The listing for people: settings are given as commands."""
    table = listing(library)
    commands = list(map(command, map(settings_from, table.kind, table.settings)))
    columns = ["run_id", "kind", "created", "stale", "command", "fingerprint", "generation", "version"]
    return table.assign(command=commands)[columns]


def load(library: Library, run_id: str) -> Run | None:
    return _first(library, listing(library), run_id=run_id)


def latest(library: Library, wanted: Any) -> Run | None:
    """The newest saved run of a kind, given by name, or with these very settings. It may be stale."""
    where = (
        {"kind": wanted}
        if isinstance(wanted, str)
        else {"kind": kind_of(wanted), "settings": _as_json(wanted)}
    )
    return _first(library, listing(library).sort_values("stale", kind="stable"), **where)


def settings_from(kind: str, text: str) -> Any:
    return EXPERIMENTS[kind][0](
        **{name: tuple(v) if isinstance(v, list) else v for name, v in json.loads(text).items()}
    )


def _first(library: Library, table: pd.DataFrame, **where: str) -> Run | None:
    for row in table[(table[list(where)] == pd.Series(where)).all(axis=1)].head(1).to_dict("records"):
        if (result := stored.result(library.store, row["run_id"])) is not None:
            return Run(**row | {"settings": settings_from(row["kind"], row["settings"]), "result": result})
    return None


def _as_json(settings: Any) -> str:
    try:
        text = json.dumps(asdict(settings))
    except TypeError as error:
        raise LimeadeError(
            "A run with your own estimator or policy cannot be saved: call the experiment itself."
        ) from error
    return json.dumps(
        json.loads(text, parse_float=lambda number: int(v) if (v := float(number)).is_integer() else v)
    )


def _run_id(settings: Any, data: str) -> str:
    return f"{digest(kind_of(settings), _as_json(settings), data, VERSION):016x}"[:10]
