"""Charts of a replay."""

import altair as alt
import pandas as pd

from limeade_app.charts.style import GREY, TALL, colour, dashes

METRIC_TITLES = {
    "ndcg": "NDCG",
    "ndcg_at_k": "NDCG@k",
    "dcg": "DCG",
    "average_precision": "Average precision",
    "auc": "AUC",
}


def learning_curves(by_size: pd.DataFrame, metric: str = "ndcg") -> alt.typing.ChartType:
    """Each arm against the number of ratings. Dashes tell rankers apart; chance is drawn for NDCG."""
    rows = by_size[["preset", "labels", "arm", metric, "low", "high"]]
    if metric == "ndcg":
        chance = by_size.drop_duplicates("labels")
        rows = pd.concat(
            [
                rows,
                chance[["labels"]].assign(preset=by_size.preset.iloc[-1], arm="chance", ndcg=chance.chance),
            ]
        )
    presets = list(dict.fromkeys(by_size.preset))[::-1]
    base = alt.Chart(rows, height=TALL).encode(
        alt.X("labels:O", title="Rated papers", axis=alt.Axis(labelAngle=0)),
        alt.Y(f"{metric}:Q", title=METRIC_TITLES[metric], scale=alt.Scale(zero=False)),
        colour("arm", rows.arm),
    )
    numbers = [alt.Tooltip(f"{name}:Q", format=".3f") for name in (metric, "low", "high")]
    return alt.layer(
        base.mark_line().encode(dashes("preset", presets)),
        base.mark_circle(size=45, opacity=1).encode(tooltip=["preset:N", "arm:N", "labels:O", *numbers]),
    )


def gains(by_size: pd.DataFrame, metric: str = "ndcg") -> alt.typing.ChartType:
    """Each arm's paired gain over its baseline, with the 95% interval."""
    rows = by_size[by_size.arm != "baseline"]
    rows = rows.assign(row=rows.preset + ", " + rows.labels.astype(str) + " rated")
    rows = rows[["row", "arm", "gain", "gain_low", "gain_high", "verdict"]]
    title = f"{METRIC_TITLES[metric]} gained over ratings alone"
    base = alt.Chart(rows, height=TALL).encode(
        alt.Y("row:N", title=None, sort=None), alt.YOffset("arm:N", sort=None), colour("arm", rows.arm)
    )
    numbers = [alt.Tooltip(f"{name}:Q", format="+.3f") for name in ("gain", "gain_low", "gain_high")]
    return alt.layer(
        base.mark_rule(strokeWidth=2).encode(alt.X("gain_low:Q", title=title), alt.X2("gain_high:Q")),
        base.mark_circle(size=80, opacity=1).encode(
            alt.X("gain:Q"), tooltip=["arm:N", *numbers, "verdict:N"]
        ),
        alt.Chart(pd.DataFrame({"zero": [0]})).mark_rule(color=GREY).encode(alt.X("zero:Q")),
    )


def wins_and_losses(by_feed: pd.DataFrame, metric: str = "ndcg") -> alt.typing.ChartType:
    """Each feed with advice against without. Above the diagonal, advice won."""
    rows = by_feed[by_feed.arm == "limeade"].head(2_000)
    rows = rows.assign(without=rows[metric] - rows.gain)[["feed_id", "preset", "without", metric, "gain"]]
    ends = [min(rows.without.min(), rows[metric].min()), max(rows.without.max(), rows[metric].max())]
    scale, name = alt.Scale(zero=False), METRIC_TITLES[metric]
    x = alt.X("without:Q", title=f"{name} without advice", scale=scale)
    y = alt.Y(f"{metric}:Q", title=f"{name} with advice", scale=scale)
    tooltip = ["feed_id:N", "preset:N", alt.Tooltip("gain:Q", format="+.3f")]
    return alt.layer(
        alt.Chart(pd.DataFrame({"without": ends, metric: ends}))
        .mark_line(color=GREY, strokeWidth=1)
        .encode(x, y),
        alt.Chart(rows)
        .mark_circle(size=70)
        .encode(x, y, colour("preset", sorted(rows.preset)), tooltip=tooltip),
        height=TALL,
    )
