"""Charts of user studies."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from limeade_app.charts.style import GREEN, GREY, HEIGHT, colour


def preferences(choices: pd.DataFrame, conditions: Sequence[str]) -> alt.Chart:
    """The first paper's Table 2."""
    return (
        alt.Chart(choices[["question", "condition"]], height=alt.Step(28))
        .mark_bar()
        .encode(
            alt.X("count():Q", title="Participants who chose it", axis=alt.Axis(tickMinStep=1)),
            alt.Y("question:N", title=None, sort=None),
            colour("condition", conditions),
            tooltip=["question:N", "condition:N", "count():Q"],
        )
    )


def means(table: pd.DataFrame, measure: str, conditions: Sequence[str]) -> alt.typing.ChartType:
    """One panel of the second paper's Figure 4: means with 95% intervals."""
    base = alt.Chart(table[table.measure == measure]).encode(
        alt.Y(
            "condition:N", title=None, scale=alt.Scale(domain=conditions), axis=alt.Axis(labelOverlap=False)
        ),
        colour("condition", conditions).legend(None),
        tooltip=["condition:N", "n:Q", *(alt.Tooltip(f"{name}:Q", format=".3f") for name in ("mean", "sd"))],
    )
    scale, axis = alt.Scale(zero=False, padding=8), alt.Axis(tickCount=4, format="~g")
    return alt.layer(
        base.mark_rule(strokeWidth=2).encode(
            alt.X("low:Q", title=None, scale=scale, axis=axis), alt.X2("high:Q")
        ),
        base.mark_circle(size=90, opacity=1).encode(alt.X("mean:Q", title=None)),
        title=alt.Title("DCG" if measure == "dcg" else measure[0].upper() + measure[1:], fontSize=13),
        height=alt.Step(22),
    )


def annotations(measures: pd.DataFrame, conditions: Sequence[str]) -> list[alt.typing.ChartType]:
    """The first paper's Figure 5. Each point is a participant."""
    counts = measures.pivot(index=["participant", "condition"], columns="measure", values="score")
    totals = (counts["paper ratings"] + counts["term thumbs"]).unstack()
    first, last = conditions[0], conditions[-1]
    own = counts.xs(last, level="condition")
    return [
        _scatter(totals[first], totals[last], f"Ratings and thumbs: {first}", f"Ratings and thumbs: {last}"),
        _scatter(own["paper ratings"], own["term thumbs"], f"Paper ratings: {last}", f"Term thumbs: {last}"),
    ]


def accuracy_by_value(table: pd.DataFrame, conditions: Sequence[str]) -> alt.Chart:
    """The second paper's Table 1 and Figure 5."""
    order = alt.EncodingSortField("included", op="mean", order="descending")
    return (
        alt.Chart(table, height=alt.Step(22))
        .mark_point(filled=True, size=80, opacity=0.85)
        .encode(
            alt.X(
                "included:Q",
                title="Accuracy on items with the value",
                scale=alt.Scale(zero=False, padding=10),
                axis=alt.Axis(format="%", tickCount=5),
            ),
            alt.Y(
                "value:N",
                title=None,
                sort=order,
                axis=alt.Axis(labelOverlap=False, labelLimit=200, grid=True),
            ),
            colour("condition", conditions),
            tooltip=[
                *("value:N", "condition:N", "decisions:Q"),
                *(alt.Tooltip(f"{name}:Q", format=".1%") for name in ("included", "excluded")),
            ],
        )
    )


def _scatter(x: pd.Series, y: pd.Series, x_title: str, y_title: str) -> alt.typing.ChartType:
    most, axis = max(x.max(), y.max(), 1), alt.Axis(tickMinStep=1, tickCount=6)
    place = alt.X("x:Q", title=x_title, axis=axis), alt.Y("y:Q", title=y_title, axis=axis)
    return alt.layer(
        alt.Chart(pd.DataFrame({"x": [0, most], "y": [0, most]}))
        .mark_line(color=GREY, strokeWidth=1, strokeDash=[4, 4])
        .encode(*place),
        alt.Chart(pd.DataFrame({"x": x, "y": y}).reset_index())
        .mark_circle(color=GREEN, size=80)
        .encode(*place, tooltip=["participant:N"]),
        height=HEIGHT,
    )
