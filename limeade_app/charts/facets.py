"""Charts of facet classifiers."""

import altair as alt
import pandas as pd

from limeade_app.charts.style import GREEN, GREY, HEIGHT

FRACTION = alt.Scale(domain=[0, 1])


def f1_by_value(quality: pd.DataFrame) -> alt.Chart:
    numbers = [
        alt.Tooltip(f"{name}:Q", format=".3f") for name in ("f1", "precision", "recall", "calibration_error")
    ]
    return (
        alt.Chart(quality, height=alt.Step(20))
        .mark_bar(color=GREEN)
        .encode(
            alt.X("f1:Q", title="F1, cross-validated", scale=FRACTION, axis=alt.Axis(orient="top")),
            alt.Y("value:N", title=None, sort="-x", axis=alt.Axis(labelOverlap=False, labelLimit=200)),
            tooltip=["value:N", *numbers, "examples:Q"],
        )
    )


def reliability_diagram(diagram: pd.DataFrame) -> alt.typing.ChartType:
    """On the diagonal, a confidence of 70% is right 70% of the time."""
    axis = alt.Axis(format="%", tickCount=5)
    x = alt.X("confidence:Q", title="Confidence", scale=FRACTION, axis=axis)
    y = alt.Y("observed:Q", title="Items that have the value", scale=FRACTION, axis=axis)
    tooltip = [*(alt.Tooltip(f"{name}:Q", format=".1%") for name in ("confidence", "observed")), "items:Q"]
    ideal = alt.Chart(pd.DataFrame({"confidence": [0, 1], "observed": [0, 1]}))
    return alt.layer(
        ideal.mark_line(color=GREY, strokeWidth=1, strokeDash=[4, 4]).encode(x, y),
        alt.Chart(diagram)
        .mark_line(color=GREEN, point={"color": GREEN, "size": 60})
        .encode(x, y, tooltip=tooltip),
        height=HEIGHT + 80,
    )
