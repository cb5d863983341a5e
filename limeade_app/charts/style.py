"""One look for every chart. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Iterable

import altair as alt

BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#8c8c8c",
)
PALETTE = [GREEN, BLUE, ORANGE, PINK, SKY, RED, GREY]
COLOURS = {
    "limeade": GREEN,
    "baseline": BLUE,
    "chance": GREY,
    "equal effort": ORANGE,
    "advice alone": PINK,
    "random terms": SKY,
    "fresh": GREEN,
    "gamma": ORANGE,
    "gamma 2": PINK,
    "gamma 4": ORANGE,
    "greedy": BLUE,
    "better": GREEN,
    "worse": RED,
}
HEIGHT = 280
TALL = 400  # a height includes the axes and legends


def colour(field: str, values: Iterable[str], title: str | None = None) -> alt.Color:
    """An arm or a policy has the same colour everywhere; other values take the colours left over."""
    domain = list(dict.fromkeys(values))
    spare = [each for each in PALETTE if each not in {COLOURS.get(value) for value in domain}] or PALETTE
    others = iter(spare * len(domain))
    scale = alt.Scale(domain=domain, range=[COLOURS.get(value) or next(others) for value in domain])
    return alt.Color(f"{field}:N", scale=scale, legend=alt.Legend(title=title, orient="bottom"))


def dashes(field: str, values: list[str]) -> alt.StrokeDash:
    """The first value is drawn solid. One value alone needs no legend."""
    legend = alt.Legend(
        title=None, orient="bottom", symbolType="stroke", symbolSize=500, symbolStrokeColor=GREY
    )
    return alt.StrokeDash(f"{field}:N", scale=alt.Scale(domain=values), legend=legend if values[1:] else None)
