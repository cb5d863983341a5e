"""The replay's charts, in words that need no paper."""

from functools import partial

import altair as alt
import pandas as pd

from limeade_app.charts.style import BLUE, GREEN, GREY, HEIGHT

SERIES = {"with advice": GREEN, "ratings alone": BLUE, "random order": GREY}
_RATED = alt.X("labels:O", title="Rated papers", axis=alt.Axis(labelAngle=0))


def quality(by_size: pd.DataFrame) -> alt.Chart:
    """Of one ranker."""
    chance = by_size[by_size.arm == "baseline"].assign(arm="chance", ndcg=lambda rows: rows.chance)
    rows = pd.concat([by_size, chance])
    rows["series"] = rows.arm.map(dict(zip(["limeade", "baseline", "chance"], SERIES, strict=True)))
    shown = [name for name in SERIES if name in set(rows.series)]
    scale = alt.Scale(domain=shown, range=[SERIES[name] for name in shown])
    return (
        alt.Chart(rows[["labels", "series", "ndcg"]].dropna(), height=HEIGHT)
        .mark_line(point=True)
        .encode(
            _RATED,
            alt.Y("ndcg:Q", title="Ranking quality", scale=alt.Scale(zero=False)),
            alt.Color("series:N", scale=scale, legend=alt.Legend(title=None, orient="top", columnPadding=6)),
            tooltip=["series:N", alt.Tooltip("ndcg:Q", format=".3f", title="quality")],
        )
    )


def gain(by_size: pd.DataFrame) -> alt.typing.ChartType:
    """Of one ranker, with the 95% interval."""
    numbers = ["gain", "gain_low", "gain_high"]
    base = alt.Chart(by_size[by_size.arm == "limeade"][["labels", "verdict", *numbers]], height=HEIGHT)
    y = partial(alt.Y, title="Gain from advice, 95% interval", axis=alt.Axis(tickCount=5))
    return alt.layer(
        base.mark_rule(color=GREY).encode(y=alt.datum(0)),
        base.mark_rule(color=GREEN, strokeWidth=2).encode(_RATED, y("gain_low:Q"), alt.Y2("gain_high:Q")),
        base.mark_circle(color=GREEN, size=90, opacity=1).encode(
            _RATED,
            y("gain:Q"),
            tooltip=[*(alt.Tooltip(f"{name}:Q", format="+.3f") for name in numbers), "verdict:N"],
        ),
    )
