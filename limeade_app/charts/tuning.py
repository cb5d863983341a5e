"""Charts of simulated readers."""

from functools import partial

import altair as alt
import pandas as pd

from limeade_app.charts.style import BLUE, GREEN, GREY, PALETTE, RED, TALL, colour
from simulations.tradeoff import display_names


def heat_map(cells: pd.DataFrame) -> alt.typing.ChartType:
    """NDCG gained over ratings alone, by policy and strength."""
    rows = cells[cells.strength > 0]
    row = display_names(rows) + (", " + rows.preset if rows.preset.nunique() > 1 else "")
    row += (", " + rows.pseudo_size.astype(str) + " papers").where(rows.pseudo_size > 0, "")
    rows = rows.assign(row=row)[["row", "strength", "gain", "gain_low", "gain_high", "verdict"]]
    reach = max(rows.gain.abs().max(), 0.001)
    base = alt.Chart(rows, height=max(TALL, 150 + 26 * row.nunique())).encode(
        alt.X("strength:O", title="Strength", axis=alt.Axis(labelAngle=0)),
        alt.Y("row:N", title=None, sort=None),
    )
    scale = alt.Scale(domain=[-reach, 0, reach], range=[RED, "#f2f2f2", GREEN], interpolate="lab")
    legend = alt.Legend(title="NDCG over ratings alone", orient="bottom", format="+.2f")
    numbers = [alt.Tooltip(f"{name}:Q", format="+.3f") for name in ("gain", "gain_low", "gain_high")]
    return alt.layer(
        base.mark_rect().encode(
            alt.Color("gain:Q", scale=scale, legend=legend), tooltip=[*numbers, "verdict:N"]
        ),
        base.mark_text(color="#111").encode(alt.Text("gain:Q", format="+.3f")),
    )


def learning_curves(curves: pd.DataFrame, along: str = "step") -> alt.typing.ChartType:
    """Each setting's NDCG with its 95% band."""
    settings = list(dict.fromkeys(curves.setting))
    others = iter([each for each in PALETTE if each != BLUE] * len(settings))
    colours = [BLUE if name.endswith("ratings alone") else next(others) for name in settings]
    legend = alt.Legend(title=None, orient="bottom", columns=2, labelLimit=260, symbolOpacity=1)
    base = alt.Chart(curves, height=TALL).encode(
        alt.X(f"{along}:Q", title={"step": "Pages seen", "clicks": "Ratings and thumbs"}[along]),
        alt.Color("setting:N", scale=alt.Scale(domain=settings, range=colours), legend=legend),
    )
    numbers = [alt.Tooltip(f"{name}:Q", format=".3f") for name in ("ndcg", "low", "high")]
    y = partial(alt.Y, title="NDCG on unseen papers", scale=alt.Scale(zero=False))
    return alt.layer(
        base.mark_area(opacity=0.12).encode(y("low:Q"), alt.Y2("high:Q")),
        base.mark_line(point=True).encode(y("ndcg:Q"), tooltip=["setting:N", "step:Q", *numbers]),
    )


def frontier(cells: pd.DataFrame) -> alt.typing.ChartType:
    """Quality against faithfulness; size is the terms left to act on, and pale settings are beaten on all three."""
    rows = cells[cells.strength > 0]
    measures = ["ndcg", "faithfulness", "unrated_terms"]
    rows = rows.assign(policy=display_names(rows))[["setting", "policy", "frontier", *measures]]
    return (
        alt.Chart(rows, height=TALL)
        .mark_circle()
        .encode(
            alt.X("faithfulness:Q", title="Faithfulness", scale=alt.Scale(zero=False, padding=15)),
            alt.Y("ndcg:Q", title="NDCG on unseen papers", scale=alt.Scale(zero=False, padding=15)),
            alt.Size(
                "unrated_terms:Q",
                legend=alt.Legend(title=["Terms not", "yet rated"], orient="right", symbolFillColor=GREY),
            ),
            colour("policy", rows.policy),
            opacity=alt.when("datum.frontier").then(alt.value(0.95)).otherwise(alt.value(0.2)),
            tooltip=["setting:N", *(alt.Tooltip(f"{name}:Q", format=".3f") for name in measures)],
        )
    )
