"""Charts of the log. A click selects `mark`, whose fields say which events it stands for."""

import altair as alt
import pandas as pd

from limeade_app.charts.style import BLUE, GREEN, GREY, HEIGHT, ORANGE, RED, SKY
from limeade_core.store.aggregates import ACTIONS

ACTION_SCALE = alt.Scale(domain=ACTIONS, range=[BLUE, ORANGE, GREEN, RED])
WHOLE = alt.Axis(tickMinStep=1, tickCount=5, format=",d", labelExpr="datum.value % 1 ? '' : datum.label")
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


def spread(bands: pd.DataFrame) -> alt.Chart:
    """The paper's Figure 5. Feeds with about the same counts share a circle, so that marks stay few."""

    def scale(counts: pd.Series) -> alt.Scale:
        # A few very busy feeds would press all others into a corner.
        is_skewed = counts.max() > 10 * max(counts.repeat(bands.feeds).median(), 5)
        return alt.Scale(type="sqrt" if is_skewed else "linear", domain=[0, 1.1 * counts.max() + 1])

    chart = alt.Chart(bands, height=TALL, title="Feeds, by how much they have done").mark_circle(color=BLUE)
    sizes = alt.Scale(domain=[0, max(bands.feeds.max(), 5)], range=[20, 400])
    legend = alt.Legend(title="Feeds", format=",d", values=sorted({1, int(bands.feeds.max())}))
    return _clickable(chart, "ratings", "thumbs", opacity=0.7).encode(
        alt.X("ratings:Q", title="Ratings of papers", axis=WHOLE, scale=scale(bands.ratings)),
        alt.Y("thumbs:Q", title="Thumbs on terms", axis=WHOLE, scale=scale(bands.thumbs)),
        alt.Size("feeds:Q", scale=sizes, legend=legend),
        tooltip=["feeds:Q", *(alt.Tooltip(f"{n}:Q", title=f"{n}, from") for n in ("ratings", "thumbs"))],
    )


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
        tooltip=["term:N", "status:N", alt.Tooltip(f"{measure}:Q", format=",")],
    )


def action_rate(rates: pd.DataFrame, by: str, title: str) -> alt.Chart:
    totals = rates.groupby(by, as_index=False)[["shown", "thumbs"]].sum()
    chart = alt.Chart(totals.assign(rate=1000 * totals.thumbs / totals.shown), height=HEIGHT - 30)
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
        alt.Chart(tally, height=HEIGHT - 30)
        .mark_bar()
        .encode(
            alt.X("thumbs:Q", title="Thumbs", axis=WHOLE),
            alt.Y("verdict:N", title=None, axis=alt.Axis(labelLimit=150)),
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
            axis=alt.Axis(
                labelAngle=0, labelOverlap="greedy", labelSeparation=15, labelBound=True, ticks=False
            ),
        ),
        alt.Y("count:Q", title=None, axis=WHOLE),
        tooltip=[alt.Tooltip("period:O", title=unit), f"{name}:N", alt.Tooltip("count:Q", format=",")],
    )


def _clickable(chart: alt.Chart, *fields: str, opacity: float = 1) -> alt.Chart:
    mark = alt.selection_point("mark", fields=list(fields), toggle=False)
    shade = alt.when(mark).then(alt.value(opacity)).otherwise(alt.value(0.3 * opacity))
    return chart.add_params(mark).encode(opacity=shade)
