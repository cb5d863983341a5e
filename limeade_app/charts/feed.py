"""The plots beside the live feed."""

from functools import cache
from typing import Any

import altair as alt

from limeade_app.charts.style import colour
from limeade_core.settings import POLICIES


def live_tradeoff(frame: Any = alt.Undefined) -> alt.VConcatChart:
    """From `Trajectory.up_to`: terms against actions, and this page's diversity against faithfulness."""
    tooltip = [
        alt.Tooltip("policy:N", title="Policy"),
        alt.Tooltip("actions:Q", title="Actions"),
        alt.Tooltip("unique_terms:Q", title="Unique terms"),
        alt.Tooltip("unrated_terms:Q", title="Not yet rated"),
        alt.Tooltip("faithfulness:Q", title="Faithfulness", format=".2f"),
    ]
    base = alt.Chart().encode(
        color=colour("policy", POLICIES).legend(orient="top", title=None, offset=6), tooltip=tooltip
    )

    def against_actions(field: str, title: str) -> alt.Chart:
        return (
            base.transform_filter("datum.is_own")
            .mark_line(point={"size": 14}, strokeWidth=1.8)
            .encode(
                x=alt.X("actions:Q", title="Actions", axis={"tickMinStep": 1, "tickCount": 4, "format": "d"}),
                y=alt.Y(
                    f"{field}:Q", title=None, scale={"domain": [0, 32]}, axis={"values": [0, 8, 16, 24, 32]}
                ),
            )
            .properties(title=title, width=138, height=84)
        )

    present = base.transform_filter("datum.is_last").encode(
        x=alt.X(
            "faithfulness:Q", title="Faithfulness", scale={"zero": False, "padding": 8}, axis={"tickCount": 5}
        ),
        y=alt.Y(
            "unique_terms:Q",
            title=None,
            scale={"zero": False, "padding": 12},
            axis={"tickCount": 3, "format": "d"},
        ),
    )
    gammas = present.transform_filter("datum.policy == 'gamma'")
    frontier = alt.layer(
        gammas.mark_line(strokeWidth=1, opacity=0.6).encode(order="gamma:Q"),
        gammas.transform_filter("datum.is_own || datum.gamma < 1")
        .transform_calculate(name="isFinite(datum.gamma) ? 'γ ' + datum.gamma : 'γ ∞'")
        .mark_text(dy=11, dx=-9, fontSize=10)
        .encode(text="name:N"),
        present.mark_circle(opacity=1).encode(
            size=alt.condition("datum.is_own", alt.value(55), alt.value(16))
        ),
        present.transform_filter("datum.in_use").mark_point(size=200, filled=False, strokeWidth=1.5),
    ).properties(title="Unique terms against faithfulness (ring: in use)", width=312, height=84)
    history = alt.hconcat(
        against_actions("unique_terms", "Unique terms"),
        against_actions("unrated_terms", "Not yet rated"),
        spacing=10,
    )
    return (
        alt.vconcat(history, frontier, data=frame, spacing=6)
        .configure_title(fontSize=12, fontWeight=600, offset=5, anchor="start", frame="group")
        .configure_axis(labelFontSize=10, titleFontSize=11, titlePadding=2, labelPadding=3)
        .configure_legend(labelFontSize=12, padding=0)
    )


@cache
def live_tradeoff_spec() -> dict[str, Any]:
    """Without its data. Building and validating it takes longer than all the rest of a click."""
    spec = live_tradeoff(alt.NamedData("rows")).to_dict()
    del spec["data"]
    return spec | {
        "autosize": {"type": "pad"},
        "padding": dict.fromkeys(["left", "top", "right", "bottom"], 2),
    }
