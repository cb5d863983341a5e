"""Charts of the log. A click selects `mark`, whose fields say which events it stands for."""

import altair as alt
import pandas as pd

from limeade_app.charts.style import BLUE, GREEN, GREY, HEIGHT, ORANGE, RED, SKY
from limeade_core.store.aggregates import ACTIONS

ACTION_SCALE = alt.Scale(domain=ACTIONS, range=[BLUE, ORANGE, GREEN, RED])
WHOLE = alt.Axis(tickMinStep=1, format=",d")
TALL, TOP = HEIGHT + 50, 12


def actions_over_time(periods: pd.DataFrame, unit: str) -> alt.Chart:
    chart = _over_time(periods, unit, ACTIONS, "action", "Ratings and thumbs")
    return chart.encode(
        alt.Color("action:N", scale=ACTION_SCALE, legend=alt.Legend(title=None, orient="bottom"))
    )


def feeds_over_time(periods: pd.DataFrame, unit: str) -> alt.Chart:
    chart = _over_time(periods, unit, ["new", "returning"], "feeds", "Active feeds")
    scale = alt.Scale(domain=["new", "returning"], range=[SKY, BLUE])
    return chart.encode(alt.Color("feeds:N", scale=scale, legend=alt.Legend(title=None, orient="bottom")))


def mix(counts: pd.Series) -> alt.Chart:
    rows = counts.rename_axis("action").reset_index(name="count")
    chart = alt.Chart(rows, height=TALL, title="The mix of ratings and thumbs").mark_bar()
    return _clickable(chart, "action").encode(
        alt.X("count:Q", title=None, axis=WHOLE),
        alt.Y("action:N", title=None, sort=ACTIONS),
        alt.Color("action:N", scale=ACTION_SCALE, legend=None),
        tooltip=["action:N", alt.Tooltip("count:Q", format=",")],
    )


def spread(bands: pd.DataFrame) -> alt.LayerChart:
    """The paper's Figure 5, in bands, so that any number of feeds makes a few dozen marks."""
    label = "datum.value < 2 ? datum.value : datum.value + '–' + (2 * datum.value - 1)"
    axis = alt.Axis(labelAngle=0, labelExpr=label)
    every = [0, *(2**power for power in range(40))]
    ratings, thumbs = (
        [band for band in every if starts.min() <= band <= starts.max()]
        for starts in (bands.ratings, bands.thumbs)
    )
    base = alt.Chart(bands, height=TALL, title="Feeds, by how much they have done").encode(
        alt.X("ratings:O", title="Ratings of papers", axis=axis, scale=alt.Scale(domain=ratings)),
        alt.Y("thumbs:O", title="Thumbs on terms", axis=axis, scale=alt.Scale(domain=thumbs[::-1])),
    )
    cells = _clickable(base.mark_rect(), "ratings", "thumbs").encode(
        alt.Color("feeds:Q", scale=alt.Scale(range=["#d9f0e6", GREEN], zero=True), legend=None)
    )
    return cells + base.mark_text(color="black").encode(alt.Text("feeds:Q", format=","))


def top_terms(terms: pd.DataFrame, measure: str) -> alt.Chart:
    """By `shown`, `thumb up` or `thumb down`."""
    title, shade = {
        "shown": ("Most shown", GREY),
        "thumb up": ("Most thumbed up", GREEN),
        "thumb down": ("Most thumbed down", RED),
    }[measure]
    rows = terms[terms[measure] > 0].nlargest(TOP, measure)
    # Numbered, so that no term reaches Vega as the key of an object, as "constructor" would.
    rows = rows.assign(
        action=measure, label=[f"{number}. {term}" for number, term in enumerate(rows.term, 1)]
    )
    chart = alt.Chart(rows, height=TALL + 30, title=title).mark_bar(color=shade)
    return _clickable(chart, "term", *["action"] * (measure != "shown")).encode(
        alt.X(f"{measure}:Q", title=None, axis=WHOLE),
        alt.Y("label:N", title=None, sort=None, axis=alt.Axis(labelOverlap=False, labelLimit=150)),
        tooltip=["term:N", "status:N", "shown:Q", "thumb up:Q", "thumb down:Q"],
    )


def action_rate(rates: pd.DataFrame, by: str, title: str) -> alt.Chart:
    totals = rates.groupby(by, as_index=False)[["shown", "thumbs"]].sum()
    chart = alt.Chart(totals.assign(rate=1000 * totals.thumbs / totals.shown), height=HEIGHT - 60)
    return chart.mark_bar(color=GREEN).encode(
        alt.X(f"{by}:O", title=title, axis=alt.Axis(labelAngle=0)),
        alt.Y("rate:Q", title="Thumbs per 1,000 showings"),
        tooltip=[
            f"{by}:O",
            alt.Tooltip("shown:Q", format=","),
            "thumbs:Q",
            alt.Tooltip("rate:Q", format=".2f"),
        ],
    )


def verdicts(tally: pd.DataFrame) -> alt.Chart:
    return (
        alt.Chart(tally, height=HEIGHT - 60)
        .mark_bar()
        .encode(
            alt.X("thumbs:Q", title="Thumbs", axis=WHOLE),
            alt.Y("verdict:N", title=None),
            alt.Color(
                "action:N",
                scale=alt.Scale(domain=ACTIONS[2:], range=[GREEN, RED]),
                legend=alt.Legend(title=None, orient="bottom"),
            ),
            tooltip=["verdict:N", "action:N", "thumbs:Q"],
        )
    )


def _over_time(periods: pd.DataFrame, unit: str, series: list[str], name: str, title: str) -> alt.Chart:
    rows = periods.melt(["period", "until"], series, name, "count")
    chart = alt.Chart(rows, height=TALL, title=f"{title} by {unit}").mark_bar()
    return _clickable(chart, "period", "until", name).encode(
        alt.X(
            "period:O",
            title=None,
            axis=alt.Axis(labelAngle=0, labelOverlap="greedy", labelSeparation=15, ticks=False),
        ),
        alt.Y("count:Q", title=None, axis=WHOLE),
        tooltip=[alt.Tooltip("period:O", title=unit), f"{name}:N", alt.Tooltip("count:Q", format=",")],
    )


def _clickable(chart: alt.Chart, *fields: str) -> alt.Chart:
    mark = alt.selection_point("mark", fields=list(fields), toggle=False)
    return chart.add_params(mark).encode(opacity=alt.when(mark).then(alt.value(1)).otherwise(alt.value(0.35)))
