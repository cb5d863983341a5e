"""Any saved run as one table and one sentence, and two runs side by side."""

from collections.abc import Callable
from dataclasses import asdict
from typing import NamedTuple

import pandas as pd

from simulations import audit, replay_summary, sweep_summary, tradeoff, worth
from simulations.closed_loop import CELL
from simulations.runs import Run
from simulations.statistics import holm, summarise, verdict


class Summary(NamedTuple):
    headline: Callable[[pd.DataFrame], str]
    table: Callable[[pd.DataFrame], pd.DataFrame]
    keys: list[str]
    """What tells a run's conditions apart."""
    measure: str


SUMMARIES = {
    "replay": Summary(replay_summary.headline, replay_summary.by_size, ["preset", "labels", "arm"], "ndcg"),
    "tradeoff": Summary(tradeoff.headline, tradeoff.by_actions, tradeoff.POLICY, "unrated_terms"),
    "sweep": Summary(sweep_summary.headline, sweep_summary.cells, CELL, "ndcg"),
    "worth": Summary(worth.headline, worth.by_reader, ["reader", "thumbing"], "ndcg"),
    "audit": Summary(audit.headline, audit.tally, ["label"], "effect"),
}


def differences(first: Run, second: Run) -> pd.DataFrame:
    """What the two were run with, where that differs."""
    columns = {
        name: {"kind": run.kind, **asdict(run.settings)}
        | {"data": run.fingerprint, "index generation": run.generation, "version": run.version}
        for name, run in (("first", first), ("second", second))
    }
    table = pd.DataFrame(columns, dtype=object).map(_spelled, na_action="ignore").fillna("")
    return table[table["first"] != table["second"]].rename_axis("setting").reset_index()


def paired(first: Run, second: Run) -> pd.DataFrame:
    """The second less the first, over the feeds and conditions that both have. Empty if they share none."""
    if first.kind != second.kind:
        return pd.DataFrame()
    _, _, keys, measure = SUMMARIES[first.kind]
    one, other = (_by_feed(run.result, keys, measure) for run in (first, second))
    rows = one.merge(other, on=["feed_id", *keys], suffixes=("_first", "_second")).dropna(
        subset=f"{measure}_first"
    )
    levels = [f"{measure}_first", f"{measure}_second"]
    table = summarise(rows.assign(change=rows[levels[1]] - rows[levels[0]]), keys, "change")
    table[levels] = rows.groupby(keys, sort=False, dropna=False)[levels].mean().to_numpy()
    table = table.rename(columns={"mean": "change"}).assign(p_holm=holm(table.p))
    table["verdict"] = list(map(verdict, table.change, table.p_holm))
    return table[[*keys, *levels, "change", "low", "high", "p_holm", "verdict", "feeds"]]


def _by_feed(result: pd.DataFrame, keys: list[str], measure: str) -> pd.DataFrame:
    rows = result.assign(thumbing=result.strength > 0) if "thumbing" in keys else result
    return rows.groupby(["feed_id", *keys], sort=False, dropna=False, as_index=False)[measure].mean()


def _spelled(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_spelled, value))
    return f"{value:g}" if isinstance(value, float) else str(value)
